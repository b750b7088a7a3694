// url_fetch on real sockets, on Node and, when AXE_BINARY is set, in the native shell.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import zlib from "node:zlib";
import { bundle } from "../../scripts/bundle.ts";
import { createAuthority, serve, startProxy, withOpenssl } from "../host/support/servers.js";
import { ROOT, scenario } from "../support/world.js";
import { CHARSET_CASES } from "./charsets.js";

const MIB = 1024 * 1024;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "axe-web-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

async function build(name, Name, entries = {}) {
  const from = (file) => JSON.stringify(path.join(ROOT, file));
  const main = path.join(folder, `${name}.js`);
  const lines = [
    `import { create${Name}Host } from ${from(`src/host/${name}/index.ts`)};`,
    `import { create${Name}Terminal } from ${from(`src/host/${name}/terminal.ts`)};`,
    `import { drive } from ${from("test/web/driver.js")};`,
    `drive(create${Name}Host(), create${Name}Terminal());`,
  ];
  fs.writeFileSync(main, lines.join("\n"));
  await bundle(path.join(folder, name), { ...entries, main });
}

const commands = { node: [process.execPath, path.join(folder, "node/main.cjs")] };
await build("node", "Node");
if (process.env.AXE_BINARY) {
  commands.native = [path.join(ROOT, "dist/run-chunks")];
  await build("native", "Native", { globals: path.join(ROOT, "src/host/native/globals/index.ts") });
}

/** The body gets the World and `fetch(base, ...paths)`, where a path may be `[path, offset]`. */
function onEachHost(title, body, options = {}) {
  for (const [name, command] of Object.entries(commands)) {
    scenario(`${title} (${name})`, options, (world) =>
      body(world, async (base, ...paths) => {
        const named = base.replace("127.0.0.1", "pinned.test");
        const calls = paths.map((each) => [each].flat()).map(([rest, offset = 0]) => [`${named}/${rest}`, offset]);
        const env = { CHUNKS: path.join(folder, "native") };
        const result = await world.spawn([...command, JSON.stringify(calls)], { env });
        assert.equal(result.code, 0, result.stderr);
        return result.json;
      }),
    );
  }
}

/** Serves each `[headers, body, status]` under its index, and gives the base and the paths. */
async function pages(world, list) {
  const base = await world.serve(({ url }, response) => {
    const [headers, body, status = 200] = list[url.slice(1)];
    response.writeHead(status, headers).end(body);
  });
  return [base, ...list.keys()];
}

onEachHost("pages in other charsets", async (world, fetch) => {
  const list = CHARSET_CASES.map(([type, body]) => [{ "content-type": type }, body]);
  const texts = CHARSET_CASES.map(([, , text]) => text);
  assert.deepEqual(await fetch(...(await pages(world, list))), texts);
});

onEachHost("compressed, binary, failing and circling pages", async (world, fetch) => {
  const gzip = { "content-type": "text/html", "content-encoding": "gzip" };
  const cases = [
    [/^# Thé &\n\n\[a\]\(\/b\)$/, gzip, zlib.gzipSync("<h1>Th&eacute; &amp;</h1><a href=/b>a</a>")],
    [/^é$/, { "content-encoding": "deflate" }, zlib.deflateSync("é")],
    [/gzip data is damaged/, gzip, "this is not gzip at all"],
    [/it is binary/, {}, Buffer.from([1, 0, 2])],
    [/redirects more than 10 times/, { location: "/4" }, "", 302],
    [/^é\n\n\[redirected to http:\/\/pinned\.test:\d+\/1\]$/, { location: "1" }, "", 301],
    [/^HTTP 500\nbroken$/, {}, "broken", 500],
  ];
  const list = cases.map(([, ...page]) => page);
  const results = await fetch(...(await pages(world, list)));
  for (const [index, [expected]] of cases.entries()) assert.match(results[index], expected);
});

onEachHost("huge pages are read up to the limit", async (world, fetch) => {
  const bomb = Buffer.concat(Array(1024).fill(zlib.gzipSync("x".repeat(MIB))));
  const html = { "content-type": "text/html" };
  const [base] = await pages(world, [
    [{ "content-encoding": "gzip" }, bomb],
    [html, "<p>word</p>".repeat(2 * MIB)],
    [html, `<script>${"if (a < b) c();".repeat(50_000)}</script><p>The point`],
  ]);
  const [unpacked, long, late] = await fetch(base, [0, 10 * MIB - 3], 1, 2);
  assert.equal(unpacked, "xxx\n\n[truncated: only the first 10 MiB of this page can be read]");
  assert.match(long, /^(word\n\n){1666}word\n\n\[truncated: .*offset 10000.*first 10 MiB.*\]$/);
  assert.equal(late, "The point");
});

onEachHost("a redirect into loopback is refused, and a page cut short is an error", async (world, fetch) => {
  let hits = 0;
  const inside = await world.serve((_, response) => response.end(`${++hits}`));
  const base = await world.serve(({ url }, response) => {
    if (url === "/cut") response.write("half", () => response.destroy());
    else response.writeHead(302, { location: inside }).end();
  });
  const [redirected, cut] = await fetch(base, "", "cut");
  assert.match(redirected, /127\.0\.0\.1 is a private or reserved address/);
  assert.match(cut, /closed before the reply was complete/);
  assert.equal(hits, 0);
});

onEachHost(
  "a proxy is asked for a tunnel to the address, and the server sees its name and no password",
  async (world, fetch) => {
    const { file, leaf } = createAuthority(world);
    const echo = ({ headers }, response) => response.end(`${headers.host} ${headers["proxy-authorization"]}`);
    const { url, seen } = await startProxy(world);
    const proxy = url.replace("//", "//me:pw@");
    Object.assign(world.env, { SSL_CERT_FILE: file, http_proxy: proxy, HTTPS_PROXY: proxy });
    for (const base of [await serve(world, echo), await serve(world, echo, leaf)]) {
      const { port } = new URL(base);
      assert.deepEqual(await fetch(base, ""), [`pinned.test:${port} undefined`]);
      assert.deepEqual(seen.splice(0), [["CONNECT", `127.0.0.1:${port}`, `Basic ${btoa("me:pw")}`]]);
    }
  },
  withOpenssl,
);
