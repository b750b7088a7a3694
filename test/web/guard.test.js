import assert from "node:assert/strict";
import { test } from "node:test";
import { isAllowedHost, parseHostPattern } from "../../src/net/allowed-hosts.ts";
import { injectedWeb, PUBLIC, redirect } from "./injected.js";

const OK = () => ({ body: "ok" });
const PRIVATE = /private or reserved/;

test("a private address is refused in every spelling, with no look-up", async () => {
  const web = injectedWeb(OK);
  const hosts = "127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 127.0.0.1. ①②⑦.0.0.1 %31%32%37.0.0.1 0 [::1] [::]";
  const more = "[::ffff:10.0.0.1] [64:ff9b::a9fe:a9fe] [fd00::1] localhost LOCALHOST. app.localhost 10.0.0.1\\@a.test";
  for (const host of `${hosts} ${more}`.split(" ")) await assert.rejects(web.fetch(`http://${host}/`), PRIVATE, host);
  assert.deepEqual([web.lookups, web.requests], [[], []]);
});

test("one private address among a name's addresses refuses it, even when it is listed", async () => {
  const web = injectedWeb(OK, { resolve: () => [PUBLIC, "fd00::1"], allowedHosts: ["a.test"] });
  await assert.rejects(web.fetch("http://a.test/"), PRIVATE);
  assert.deepEqual(web.requests, []);
});

test("the checked address is the one connected to, also through a proxy", async () => {
  const resolve = (_, index) => [index === 0 ? PUBLIC : "127.0.0.1"];
  const web = injectedWeb(OK, { resolve, env: { HTTPS_PROXY: "http://proxy.test:3128" } });
  assert.equal(await web.fetch("https://a.test/"), "ok");
  const [{ url, address, proxy }] = web.requests;
  assert.deepEqual(
    [url, address, proxy, web.lookups],
    ["https://a.test/", PUBLIC, "http://proxy.test:3128", ["a.test"]],
  );
});

test("each hop chooses its own proxy, and a proxy lifts no rule", async () => {
  const env = { HTTP_PROXY: "plain.test:1", https_proxy: "secure.test:2", NO_PROXY: ".near.test" };
  const hops = ["https://b.test/", "https://c.near.test/", "https://inside.test/"];
  const resolve = (name) => [name === "inside.test" ? "10.0.0.1" : PUBLIC];
  const web = injectedWeb(() => redirect(hops.shift()), { env, resolve });
  await assert.rejects(web.fetch("http://a.test/"), PRIVATE);
  const proxies = web.requests.map(({ proxy }) => proxy);
  assert.deepEqual(proxies, ["http://plain.test:1", "http://secure.test:2", undefined]);
});

test("a name that cannot be looked up is not left to the proxy", async () => {
  const resolve = () => Promise.reject(Object.assign(new Error("getaddrinfo"), { code: "ENOTFOUND" }));
  const web = injectedWeb(OK, { resolve, env: { HTTPS_PROXY: "proxy.test:1" } });
  await assert.rejects(web.fetch("https://a.test/"), /a\.test could not be looked up.*even behind a proxy/);
  await assert.rejects(web.fetch("http://a.test/"), /the host's name is not known$/);
  assert.deepEqual(web.requests, []);
});

test("a name that turns private between two hops is refused at the second", async () => {
  const web = injectedWeb(() => redirect("/next"), { resolve: (_, index) => [index === 0 ? PUBLIC : "10.0.0.1"] });
  await assert.rejects(web.fetch("http://a.test/"), PRIVATE);
  assert.equal(web.requests.length, 1);
});

test("each kind of redirect meets every rule", async () => {
  const targets = {
    "http://10.0.0.1/": PRIVATE,
    "//inside.test/": PRIVATE,
    "http://other.test/": /other\.test is not in allowed_hosts/,
    "file:///etc/passwd": /redirects to "file:\/\/\/etc\/passwd", which is not a full http/,
    "http://[": /which is not a full http/,
    "http://me:pw@a.test/": /user name or password/,
  };
  const allowedHosts = ["a.test", "inside.test", "10.0.0.1"];
  const resolve = (name) => [name === "inside.test" ? "192.168.0.1" : PUBLIC];
  for (const status of [301, 302, 303, 307, 308]) {
    for (const [location, refusal] of Object.entries(targets)) {
      const web = injectedWeb(() => redirect(location, status), { allowedHosts, resolve });
      await assert.rejects(web.fetch("http://a.test/"), refusal);
      assert.equal(web.requests.length, 1);
      assert.ok(!web.lookups.includes("other.test"), "a look-up would carry data to a host that is not allowed");
    }
  }
});

test("ten redirects are followed, and a circle ends at the eleventh", async () => {
  const countdown = injectedWeb(({ url }) => {
    const left = Number(url.split("/").at(-1));
    return left > 0 ? redirect(`${left - 1}`) : OK();
  });
  assert.equal(await countdown.fetch("http://a.test/10"), "ok\n\n[redirected to http://a.test/0]");
  const circle = injectedWeb(() => redirect("/"));
  await assert.rejects(circle.fetch("http://a.test/"), /redirects more than 10 times/);
  assert.equal(circle.requests.length, 11);
  assert.ok(circle.requests.every(({ signal }) => signal.aborted));
});

test("each checked address is tried, IPv4 first", async () => {
  const refused = Object.assign(new Error("connect"), { code: "ECONNREFUSED" });
  const resolve = () => ["2003::1", PUBLIC];
  const web = injectedWeb(({ address }) => (address === PUBLIC ? Promise.reject(refused) : OK()), { resolve });
  assert.equal(await web.fetch("http://a.test/"), "ok");
  assert.deepEqual(
    web.requests.map(({ address }) => address),
    [PUBLIC, "2003::1"],
  );
  await assert.rejects(web.fetch(`http://${PUBLIC}/`), /cannot fetch http:\/\/11.0.0.1\/: the connection was refused/);
});

test("only full http and https URLs are taken", async () => {
  const web = injectedWeb(OK);
  for (const url of ["a.test/page", "ftp://a.test/", "file:///etc/passwd", "data:,x"]) {
    await assert.rejects(web.fetch(url), /is not a full http:\/\/ or https:\/\/ URL/);
  }
  await assert.rejects(web.call({}), /"url" is required/);
  assert.deepEqual(web.requests, []);
});

test("allowed_hosts matches whole names, in any case, script and port", () => {
  const entries = [" Docs.Example.com ", "*.wiki.test", "bücher.test", "full.test.", "2003:0::1", "[2003::2]"];
  const allows = (host) => isAllowedHost(new URL(`https://${host}/`), entries);
  const allowed = "DOCS.example.com docs.example.com.:8443 a.wiki.test a.b.wiki.test xn--bcher-kva.test full.test";
  const refused = "example.com a.docs.example.com docs.example.com.evil.test docs.example.com@evil.test wiki.test";
  for (const host of `${allowed} [2003::1] [2003::2]`.split(" ")) assert.ok(allows(host), host);
  for (const host of `${refused} evilwiki.test [2003::3]`.split(" ")) assert.ok(!allows(host), host);
});

test("an entry that is more than a host allows nothing", () => {
  for (const entry of ["", "*", "*.", ".a.test", "https://a.test", "a.test/x", "a.test:80", "me@a.test", "a.*.test"]) {
    assert.equal(parseHostPattern(entry), undefined, entry);
    assert.ok(!isAllowedHost(new URL("http://a.test/"), [entry]), entry);
  }
});
