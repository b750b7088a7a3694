import assert from "node:assert/strict";
import { test } from "node:test";
import zlib from "node:zlib";
import { onAbort } from "../../src/core/abort.ts";
import { createNetwork } from "../../src/host/node/network.ts";
import { eventually, scenario } from "../support/world.js";
import { CHARSET_CASES } from "./charsets.js";
import { injectedWeb } from "./injected.js";

const PAGE = "http://a.test/";
const MIB = 1024 * 1024;

function fetchPage(type, body, { offset, coding } = {}) {
  const headers = { "content-type": type, "content-encoding": coding };
  return injectedWeb(() => ({ headers, body })).fetch(PAGE, offset);
}

/** The injected transport hands each request to a server of this test, so that bodies come from real sockets. */
async function servedBy(world, handler) {
  const url = await world.serve(handler);
  const net = createNetwork({});
  return injectedWeb(({ method, headers, signal }) => net.request({ url, method, headers, signal }));
}

test("HTML becomes text before the cut, and other types stay as they are", async () => {
  const html = `<style>${"a{}".repeat(50_000)}</style><p>The point</p>`;
  assert.equal(await fetchPage("Text/HTML; charset=UTF-8", html), "The point");
  assert.equal(await fetchPage(undefined, "\n<!DOCTYPE html><p>Untyped"), "Untyped");
  assert.equal(await fetchPage("application/json", '{"a": "<b>"}'), '{"a": "<b>"}');
  assert.equal(await fetchPage("text/html", "<script>draw()</script>"), "[the page has no text]");
});

test("following the offsets gives the whole text, with no character split", async () => {
  const text = `x${"😀".repeat(12_000)}${" wörd &".repeat(9000)}`;
  const html = `<p>${text.replaceAll("&", "&amp;")}</p>`;
  for (const [type, body] of Object.entries({ "text/plain": text, "text/html": html })) {
    const parts = [];
    for (let offset = "0"; offset; ) {
      const [part, next] = (await fetchPage(type, body, { offset })).split(
        /\n\n\[truncated: .* offset (\d+) for more\]/,
      );
      assert.ok(part.length <= 10_000 && part.isWellFormed());
      parts.push(part);
      offset = next;
    }
    assert.equal(parts.join(""), text);
  }
  assert.equal(await fetchPage("text/plain", "abc", { offset: 9 }), "[offset 9 is past the end, which is at 3]");
  assert.equal(await fetchPage("text/plain", "x".repeat(10_000)), "x".repeat(10_000));
});

test("the charset comes from the BOM, else the header, else the markup", async () => {
  for (const [type, body, text] of CHARSET_CASES) assert.equal(await fetchPage(type, body), text);
});

test("a binary file is refused, unread if its type says so", async () => {
  const unread = { [Symbol.asyncIterator]: () => assert.fail("the body was read") };
  await assert.rejects(fetchPage("application/pdf", unread), /it is binary \(application\/pdf\)/);
  await assert.rejects(fetchPage("text/html", Buffer.from([1, 0, 2])), /it is binary/);
  assert.equal(await fetchPage("application/octet-stream", "#!/bin/sh"), "#!/bin/sh");
});

test("gzip and deflate are unpacked; another coding or damaged data is an error", async () => {
  assert.equal(await fetchPage("text/html", zlib.gzipSync("<p>é"), { coding: "GZIP" }), "é");
  assert.equal(await fetchPage("text/plain", zlib.deflateSync("é"), { coding: "deflate" }), "é");
  await assert.rejects(fetchPage("text/plain", zlib.brotliCompressSync("é"), { coding: "br" }), /compressed as "br"/);
  await assert.rejects(fetchPage("text/plain", "plain", { coding: "gzip" }), /gzip data is damaged/);
});

test("8 GiB in a small gzip file is unpacked only up to the limit", async () => {
  const bomb = Buffer.concat(Array(8192).fill(zlib.gzipSync("x".repeat(MIB))));
  const text = await fetchPage("text/plain", bomb, { coding: "gzip", offset: 10 * MIB - 3 });
  assert.equal(text, "xxx\n\n[truncated: only the first 10 MiB of this page can be read]");
});

test("a failing status is an error result that keeps the page's words", async () => {
  const web = injectedWeb(() => ({ status: 404, headers: { "content-type": "text/html" }, body: "<p>Gone away" }));
  assert.deepEqual(await web.call({ url: PAGE }), { text: "HTTP 404\nGone away", isError: true });
});

test("a silent resolver, server or body times out at 15 seconds", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let isStalled;
  const stall = (signal) => {
    isStalled = true;
    return new Promise((_, reject) => signal && onAbort(signal, reject));
  };
  const webs = [
    injectedWeb(assert.fail, { resolve: () => stall() }),
    injectedWeb(({ signal }) => stall(signal)),
    injectedWeb(({ signal }) => ({ body: { [Symbol.asyncIterator]: () => ({ next: () => stall(signal) }) } })),
  ];
  for (const web of webs) {
    isStalled = false;
    const fetched = web.fetch(PAGE);
    while (!isStalled) await new Promise(setImmediate);
    t.mock.timers.tick(15_000);
    await assert.rejects(fetched, /timed out after 15 s/);
  }
});

scenario("an endless page is read up to the limit, then hung up on", async (world) => {
  let isClosed = false;
  const web = await servedBy(world, (_, response) => {
    const more = () => response.write("x".repeat(MIB));
    response.on("drain", more).on("close", () => {
      isClosed = true;
    });
    more();
  });
  assert.match(await web.fetch(PAGE), /^x{10000}\n\n\[truncated: .*offset 10000.*first 10 MiB.*\]$/);
  await eventually(() => isClosed);
});

scenario("a body that is never read leaves no connection open", async (world) => {
  const sockets = [];
  const web = await servedBy(world, ({ socket }, response) => {
    const isFirst = sockets.push(socket) === 1;
    response.writeHead(isFirst ? 302 : 200, { location: "/film", "content-type": "video/mp4" }).write("...");
  });
  await assert.rejects(web.fetch(PAGE), /it is binary/);
  assert.equal(sockets.length, 2);
  await eventually(() => sockets.every((socket) => socket.destroyed));
});

scenario("a page that is cut short is an error, not a shorter page", async (world) => {
  const web = await servedBy(world, (_, response) => response.write("half", () => response.destroy()));
  await assert.rejects(web.fetch(PAGE), /closed before the reply was complete/);
});
