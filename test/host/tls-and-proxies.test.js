import assert from "node:assert/strict";
import { respond } from "../support/mock-provider.js";
import { needs, onPath, scenario } from "../support/world.js";
import { contract } from "./support/contract.js";
import { createAuthority, serve, startProxy, withOpenssl } from "./support/servers.js";

const CREDENTIALS = `Basic ${btoa("me:p@ss")}`;
const withPassword = (url) => url.replace("//", "//me:p%40ss@");
const greet = (request, response) => response.end(request.headers["proxy-authorization"] ?? "hello");

/** The body of each answer, or why there is none. */
async function fetchAll({ send, readText }, requests) {
  const outcomes = [];
  for (const request of requests) {
    const text = send(request).then(({ body }) => readText(body));
    outcomes.push(await text.catch((error) => error.code ?? error.message));
  }
  return outcomes;
}

contract("TLS trusts a private authority only when a variable names it", withOpenssl, async ({ world, call }) => {
  const [ours, other] = [createAuthority(world), createAuthority(world, "other")];
  const requests = [{ url: await serve(world, greet, ours.leaf) }, { url: await serve(world, greet, ours.root) }];
  const refused = ["UNABLE_TO_VERIFY_LEAF_SIGNATURE", "DEPTH_ZERO_SELF_SIGNED_CERT"];
  for (const [env, expected] of [
    [{}, refused],
    [{ SSL_CERT_FILE: other.file }, refused],
    [{ SSL_CERT_FILE: ours.file }, ["hello", "hello"]],
    [{ SSL_CERT_FILE: other.file, NODE_EXTRA_CA_CERTS: ours.file }, ["hello", "hello"]],
    [{ SSL_CERT_FILE: world.path("none"), NODE_EXTRA_CA_CERTS: ours.file }, ["hello", "hello"]],
  ]) {
    assert.deepEqual(await call(fetchAll, requests, { env }), expected, JSON.stringify(env));
  }
});

const inOwnRoot = { only: "native", ...needs("bubblewrap and openssl", onPath("bwrap") && onPath("openssl")) };

contract("TLS trusts the system's roots too, and works without any", inOwnRoot, async ({ world, words }) => {
  const [system, own] = [createAuthority(world, "system"), createAuthority(world, "own")];
  const requests = [{ url: await serve(world, greet, system.leaf) }, { url: await serve(world, greet, own.leaf) }];
  const outcomes = async (mounts, env) => {
    const root = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc", ...mounts];
    return (await world.spawn([...root, ...words(fetchAll, requests)], { env })).json;
  };
  const installed = ["--ro-bind", system.file, "/etc/ssl/certs/ca-certificates.crt"];
  const refused = "UNABLE_TO_VERIFY_LEAF_SIGNATURE";
  assert.deepEqual(await outcomes(installed), ["hello", refused]);
  assert.deepEqual(await outcomes(installed, { SSL_CERT_FILE: own.file }), ["hello", "hello"]);
  assert.deepEqual(await outcomes([], { SSL_CERT_FILE: own.file }), [refused, "hello"]);
});

contract("TLS checks the URL's name, also on a pinned address", withOpenssl, async ({ world, call }) => {
  const { file, leaf, root } = createAuthority(world);
  for (const identity of [leaf, root, { ...leaf, maxVersion: "TLSv1.2" }]) {
    const { port } = new URL(
      await serve(world, (request, response) => response.end(request.socket.servername), identity),
    );
    const requests = ["pinned", "other"].map((name) => ({ url: `https://${name}.test:${port}`, address: "127.0.0.1" }));
    const outcomes = await call(fetchAll, requests, { env: { SSL_CERT_FILE: file } });
    assert.deepEqual(outcomes, ["pinned.test", "ERR_TLS_CERT_ALTNAME_INVALID"]);
  }
});

contract(
  "a proxy forwards HTTP, tunnels the rest, and alone sees its password",
  withOpenssl,
  async ({ world, call }) => {
    const { file, leaf } = createAuthority(world);
    const [plain, secure] = [new URL(await serve(world, greet)), new URL(await serve(world, greet, leaf))];
    for (const identity of [undefined, leaf]) {
      const proxy = await startProxy(world, { identity });
      const requests = [
        { url: `${plain}a?b` },
        { url: `https://localhost:${secure.port}` },
        { url: `https://localhost:${secure.port}/again` },
        { url: `http://pinned.test:${plain.port}`, address: "127.0.0.1" },
        { url: `https://pinned.test:${secure.port}`, address: "::1" },
      ].map((request) => ({ ...request, proxy: withPassword(proxy.url) }));
      const outcomes = await call(fetchAll, requests, { env: { SSL_CERT_FILE: file } });
      assert.deepEqual(outcomes, ["from the proxy", ...Array(4).fill("hello")]);
      assert.deepEqual(proxy.seen, [
        ["GET", `${plain}a?b`, CREDENTIALS],
        ["CONNECT", `localhost:${secure.port}`, CREDENTIALS],
        ["CONNECT", `127.0.0.1:${plain.port}`, CREDENTIALS],
        ["CONNECT", `[::1]:${secure.port}`, CREDENTIALS],
      ]);
    }
  },
);

contract("a refused tunnel names the proxy and its status", async ({ world, call }) => {
  const { url } = await startProxy(world, { refusal: 407 });
  const outcomes = await call(fetchAll, [{ url: url.replace("http", "https"), proxy: withPassword(url) }]);
  assert.deepEqual(outcomes, [`the proxy at ${new URL(url).host} refused the tunnel with status 407`]);
});

scenario(
  "an agent runs over HTTPS with a private CA, and through a proxy, with no Node on the PATH",
  withOpenssl,
  async (world) => {
    const { file, leaf } = createAuthority(world);
    const answer = (_, response) => respond({ body: {} }, response, { text: "over TLS" });
    const url = await serve(world, answer, leaf);
    const proxy = await startProxy(world);
    world.agent("[retry]\nmax_retries = 0");
    Object.assign(world.env, { PATH: world.path("none"), AXE_OPENAI_BASE_URL: url });

    const untrusted = await world.run(["-p", "hi"]);
    assert.equal(untrusted.code, 3);
    assert.match(untrusted.stderr, /certificate/);

    const direct = await world.run(["-p", "hi"], { env: { SSL_CERT_FILE: file } });
    assert.deepEqual([direct.stdout.trim(), direct.stderr], ["over TLS", ""]);

    const named = url.replace("127.0.0.1", "pinned.test");
    const env = { NODE_EXTRA_CA_CERTS: file, HTTPS_PROXY: withPassword(proxy.url), AXE_OPENAI_BASE_URL: named };
    const proxied = await world.run(["-p", "hi"], { env });
    assert.deepEqual([proxied.stdout.trim(), proxied.stderr], ["over TLS", ""]);
    assert.deepEqual(proxy.seen, [["CONNECT", new URL(named).host, CREDENTIALS]]);
  },
);
