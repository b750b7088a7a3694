// Servers on loopback: HTTPS under a private authority, and a proxy.
import { execFileSync } from "node:child_process";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { needs, onPath } from "../../support/world.js";

export const withOpenssl = needs("openssl", onPath("openssl"));

const NAMES = "subjectAltName=DNS:localhost,DNS:pinned.test,IP:127.0.0.1";

/** Makes an authority and a server's certificate under it. The authority's own is good for the same names. */
export function createAuthority(world, name = "ca") {
  const file = (suffix) => world.path(`${name}-${suffix}.pem`);
  const create = (who, ...flags) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", file(`${who}-key`)];
    const subject = ["-subj", `/CN=${name} ${who}`, "-addext", NAMES, "-days", "2", "-out", file(who)];
    execFileSync("openssl", ["req", "-x509", ...key, ...subject, ...flags], { stdio: "pipe" });
    return { key: world.read(`${name}-${who}-key.pem`), cert: world.read(`${name}-${who}.pem`) };
  };
  const root = create("root");
  const leaf = create("leaf", "-CA", file("root"), "-CAkey", file("root-key"), "-addext", "basicConstraints=CA:FALSE");
  return { file: file("root"), root, leaf };
}

/** Gives the URL of a server, which speaks TLS if it has an identity. */
export async function serve(world, handler, identity, prepare = () => {}) {
  const server = identity ? https.createServer(identity, handler) : http.createServer(handler);
  prepare(server);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  world.defer(() => server.close().closeAllConnections());
  return `${identity ? "https" : "http"}://127.0.0.1:${server.address().port}`;
}

/** Answers a forwarded request itself, and tunnels to the wanted port on loopback. `seen` has what it was asked. */
export async function startProxy(world, { identity, refusal } = {}) {
  const seen = [];
  const note = ({ method, url, headers }) => seen.push([method, url, headers["proxy-authorization"]]);
  const forward = (request, response) => {
    note(request);
    response.end("from the proxy");
  };
  const tunnel = (request, client) => {
    note(request);
    client.on("error", () => {});
    if (refusal) return client.end(`HTTP/1.1 ${refusal} No\r\ncontent-length: 0\r\n\r\n`);
    const server = net.connect(Number(request.url.split(":").at(-1)), "127.0.0.1").on("error", () => client.destroy());
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(server).pipe(client);
    world.defer(() => server.destroy());
  };
  return { seen, url: await serve(world, forward, identity, (server) => server.on("connect", tunnel)) };
}
