// The provider is named provider.test, which only the test's own proxy knows how to reach.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { test } from "node:test";
import { bypassesProxy } from "../../src/net/no-proxy.ts";
import { say } from "../support/wires.js";
import { CANARY, needs, onPath, scenario } from "../support/world.js";
import { ask } from "./in-process.js";

const NEEDS_OPENSSL = needs("openssl", onPath("openssl"));
const PASSWORD = `${CANARY}p@ss%`;
const TWO_TURNS = [say({ calls: [["list_directory", { path: "." }]] }), say({ text: "through" })];

async function listen(world, server) {
  const sockets = [];
  await once(
    server.on("connection", (socket) => sockets.push(socket.on("error", () => {}))).listen(0, "127.0.0.1"),
    "listening",
  );
  world.defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** Hands a request to the World's mock provider. */
function relay(world, request, response) {
  const onward = http.request(world.url + new URL(request.url, world.url).pathname, {
    method: "POST",
    headers: request.headers,
  });
  request.pipe(onward).on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
}

/** The mock provider behind TLS, with a certificate for `names` from a new CA. */
async function serveTls(world, names) {
  const make = (name, ...more) => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
    execFileSync("openssl", [...request.split(" "), ...more], { cwd: world.root, stdio: "ignore" });
  };
  make("ca");
  make(
    "server",
    "-CA",
    "ca.pem",
    "-CAkey",
    "ca.key",
    "-addext",
    `subjectAltName=${names}`,
    "-addext",
    "basicConstraints=CA:FALSE",
  );
  const identity = { key: world.read("server.key"), cert: world.read("server.pem") };
  return listen(
    world,
    https.createServer(identity, (request, response) => relay(world, request, response)),
  );
}

/** A proxy that wants a password, and tunnels only to `tlsPort` on loopback. */
async function startProxy(world, tlsPort) {
  const seen = [];
  const admits = ({ method, url, headers }) => {
    seen.push(`${method} ${url}`);
    return headers["proxy-authorization"] === `Basic ${btoa(`me:${PASSWORD}`)}`;
  };
  const server = http.createServer((request, response) =>
    admits(request) ? relay(world, request, response) : response.writeHead(407).end(),
  );
  server.on("connect", (request, socket) => {
    if (!admits(request)) return void socket.end("HTTP/1.1 407 Who\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(net.connect(tlsPort, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  const address = `127.0.0.1:${await listen(world, server)}`;
  return { seen, address, url: `http://me:${PASSWORD.replace("@", "%40")}@${address}` };
}

scenario("plain HTTP goes through the proxy, in either letter case", async (world) => {
  const proxy = await startProxy(world);
  world.agent();
  for (const name of ["HTTP_PROXY", "http_proxy"]) {
    assert.equal(
      (
        await world.run([], {
          env: { [name]: proxy.url, NO_PROXY: "other.test", AXE_OPENAI_BASE_URL: "http://provider.test" },
        })
      ).stdout,
      "ok",
    );
  }
  assert.deepEqual(proxy.seen, Array(2).fill("POST http://provider.test/v1/chat/completions"));
});

scenario(
  "HTTPS goes through one tunnel for all turns, and the provider never sees the proxy's password",
  NEEDS_OPENSSL,
  async (world) => {
    const proxy = await startProxy(world, await serveTls(world, "DNS:provider.test"));
    world.agent('tools = ["list_directory"]');
    world.reply(...TWO_TURNS);
    const env = {
      https_proxy: proxy.url,
      SSL_CERT_FILE: world.path("ca.pem"),
      AXE_OPENAI_BASE_URL: "https://provider.test",
    };
    const { stdout, stderr } = await world.run(["--stream"], { env });
    assert.deepEqual([stdout, stderr, proxy.seen], ["through", "", ["CONNECT provider.test:443"]]);
    assert.deepEqual(
      [world.last.headers.host, world.last.headers["proxy-authorization"]],
      ["provider.test", undefined],
    );
  },
);

scenario("a proxy that refuses is named, without its password", async (world) => {
  const proxy = await startProxy(world);
  const wrong = `http://me:${CANARY}wrong@${proxy.address}`;
  world.agent();
  for (const scheme of ["http", "https"]) {
    const { code, stderr } = await world.run([], {
      env: { HTTP_PROXY: wrong, HTTPS_PROXY: wrong, AXE_OPENAI_BASE_URL: `${scheme}://provider.test` },
    });
    assert.deepEqual([code, /proxy/.test(stderr), world.requests], [3, true, []], stderr);
  }
});

scenario("loopback is never proxied", async (world) => {
  const proxy = await startProxy(world);
  world.agent();
  assert.deepEqual([(await world.run([], { env: { HTTP_PROXY: proxy.url } })).stdout, proxy.seen], ["ok", []]);
});

scenario("a private CA is trusted only when a variable names it", NEEDS_OPENSSL, async (world) => {
  world.env.AXE_OPENAI_BASE_URL = `https://127.0.0.1:${await serveTls(world, "IP:127.0.0.1")}`;
  world.agent("[retry]\nmax_retries = 2");
  const { code, json } = await world.run(["--json"]);
  assert.deepEqual([code, json.retry_attempts, world.requests], [3, 0, []]);
  assert.match(json.error.message, /set SSL_CERT_FILE/);
  for (const name of ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"]) {
    assert.equal((await world.run([], { env: { [name]: world.path("ca.pem") } })).stdout, "ok", name);
  }
});

scenario("a trusted certificate for another name is refused", NEEDS_OPENSSL, async (world) => {
  const proxy = await startProxy(world, await serveTls(world, "DNS:other.test"));
  world.agent();
  const env = {
    HTTPS_PROXY: proxy.url,
    SSL_CERT_FILE: world.path("ca.pem"),
    AXE_OPENAI_BASE_URL: "https://provider.test",
  };
  assert.deepEqual([(await world.run([], { env })).code, world.requests], [3, []]);
});

test("NO_PROXY, in either letter case, keeps a provider off the proxy", async () => {
  const proxyWith = async (env) =>
    (await ask("openai/m", {}, { env: { HTTPS_PROXY: "proxy.test:3128", ...env } })).sent.proxy;
  assert.equal(await proxyWith({}), "http://proxy.test:3128");
  for (const name of ["NO_PROXY", "no_proxy"]) assert.equal(await proxyWith({ [name]: "chat.test" }), undefined);
});

test("the entries of NO_PROXY", () => {
  const cases = [
    [
      "",
      ["http://localhost", "http://a.localhost.", "http://127.9.9.9", "http://[::1]", "http://[::ffff:127.0.0.1]"],
      ["http://a.test", "http://localhost.test"],
    ],
    ["*", ["https://a.test"], []],
    ["A.test", ["https://a.test", "https://b.a.test", "https://a.test."], ["https://ba.test", "https://a.test.b.test"]],
    [" .a.test,*.b.test  c.test,", ["https://x.a.test", "https://x.b.test", "https://c.test"], ["https://d.test"]],
    ["a.test:443,b.test:8080", ["https://a.test", "http://b.test:8080"], ["http://a.test", "http://b.test"]],
    [
      "192.0.2.1,198.51.100.0/24",
      ["http://192.0.2.1", "http://198.51.100.77"],
      ["http://192.0.2.10", "http://[2001:db8::1]", "http://a.test"],
    ],
    [
      "2001:db8::1,[2001:db8::2]:80,2001:db8:1::/48",
      ["http://[2001:db8::1]", "http://[2001:db8::2]", "http://[2001:db8:1::9]"],
      ["https://[2001:db8::2]", "http://192.0.2.1"],
    ],
    [".,/,[,:80,a/99", [], ["http://a.test"]],
  ];
  for (const [list, direct, proxied] of cases) {
    for (const url of [...direct, ...proxied])
      assert.equal(bypassesProxy(new URL(url), list), direct.includes(url), `${url} with "${list}"`);
  }
});
