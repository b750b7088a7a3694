// Where a test gives no expected value, Node's own globals give it.
import assert from "node:assert/strict";
import { contract } from "./support/contract.js";

function likeNode(title, fn) {
  contract(title, async ({ call }) => assert.deepEqual(await call(fn), JSON.parse(JSON.stringify(await fn()))));
}

likeNode("URL normalises every spelling of a host", () => {
  const hosts = ["0x7f.1", "2130706433", "0177.0.0.01", "127.1.", "①②⑦.0.0.1", "%31%32%37.0.0.1", "127。0。0。1", "0"];
  hosts.push(
    "[::FFFF:127.0.0.1]",
    "[0:0::1]:80",
    "Bücher.TEST.",
    "faß.test",
    "a.test\\@b.test",
    "u:p@a@b.test:8",
    "a\t.test",
  );
  hosts.push("1.2.3.4.5", "256.0.0.1", "a b", "[::1%25lo]", "a.test:65536", "a.0x", "xn--a.test");
  const parts = [
    "href",
    "origin",
    "protocol",
    "username",
    "password",
    "host",
    "hostname",
    "port",
    "pathname",
    "search",
  ];
  return hosts.map((host) => {
    const text = ` HTTP://${host}/a/%2e./b c\ud800?q=é'#h`;
    return URL.canParse(text) && parts.map((part) => new URL(text)[part]);
  });
});

likeNode("a URL is resolved, changed and queried", () => {
  const url = new URL("../c?b=1&a=x+y%26&b=2#h", new URL("https://u:p@a.test/x/y/z"));
  const { searchParams } = url;
  const seen = [String(url), searchParams.get("a"), searchParams.getAll("b"), searchParams.has("c"), searchParams.size];
  searchParams.set("b", "é ~");
  searchParams.append("?", 3);
  searchParams.sort();
  Object.assign(url, { username: "", password: "", hash: "", port: "no", pathname: "/a b", hostname: "B.test" });
  seen.push(url.href);
  url.search = "?z";
  seen.push([...searchParams], String(new URLSearchParams({ a: "1&2" })), [...new URLSearchParams("?a=%ff&&b")]);
  searchParams.delete("z");
  try {
    url.href = "no";
  } catch (error) {
    seen.push(error.name, error.code);
  }
  return [...seen, url];
});

likeNode("UTF-8 is decoded across chunks, with or without its BOM and its faults", () => {
  const bytes = new Uint8Array([0xef, 0xbb, 0xbf, 0x61, 0xf0, 0x9f, 0x98, 0x80, 0xed, 0xa0, 0x80, 0xe2, 0x82]);
  const attempt = (work) => {
    try {
      return work();
    } catch (error) {
      return error.name;
    }
  };
  return [{}, { fatal: true }, { ignoreBOM: true }].map((options) => {
    const decoder = new TextDecoder("utf8", options);
    const byByte = () => Array.from(bytes, (byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
    const whole = [bytes.subarray(0, 8), bytes.buffer, new DataView(bytes.buffer, 3, 1)];
    return [...whole.map((input) => attempt(() => decoder.decode(input))), attempt(() => [byByte(), decoder.decode()])];
  });
});

contract("legacy charsets are decoded by their labels", async ({ call }) => {
  const samples = { " Latin1": [0xe9], Shift_JIS: [0x93, 0xfa], gb2312: [0xd6, 0xd0], "utf-16": [0xff, 0xfe, 0x61, 0] };
  const texts = await call(async ({ failureOf }, samples) => {
    const decode = ([label, bytes]) => new TextDecoder(label).decode(new Uint8Array(bytes));
    return [...Object.entries(samples).map(decode), await failureOf(() => new TextDecoder("none"))];
  }, samples);
  assert.deepEqual(texts, ["é", "日", "中", "a", "ERR_ENCODING_NOT_SUPPORTED"]);
});

likeNode("encodeInto never splits a character", () =>
  Array.from({ length: 16 }, (_, size) => {
    const target = new Uint8Array(size);
    return [new TextEncoder().encodeInto("aé😀\ud800世b", target), [...target]];
  }),
);

likeNode("signals abort once, and pass their reason on", async () => {
  const heard = [];
  const [first, second] = [new AbortController(), new AbortController()];
  const any = AbortSignal.any([first.signal, second.signal]);
  const removed = () => heard.push("removed");
  any.addEventListener("abort", removed);
  any.addEventListener("abort", (event) => heard.push(event.type, any.reason), { once: true });
  any.removeEventListener("abort", removed);
  second.abort("why");
  first.abort();
  const timeout = AbortSignal.timeout(1);
  await new Promise((resolve) => setTimeout(resolve, 20));
  return [heard, first.signal.reason.name, first.signal.reason instanceof Error, timeout.reason.name];
});

likeNode("timers fire in order, after the microtasks", async () => {
  const order = [];
  for (const name of ["a", "b", "c"]) setTimeout((word) => order.push(word), 5, name);
  clearTimeout(setTimeout(() => order.push("cleared"), 1));
  clearTimeout(undefined);
  queueMicrotask(() => order.push("micro"));
  await new Promise((resolve) => {
    const interval = setInterval(() => order.push("tick") === 7 && resolve(clearInterval(interval)), 10);
  });
  await new Promise((resolve) => setTimeout(resolve, 30));
  return order;
});

contract("endless recursion is an error that can be caught", async ({ call }) => {
  const names = await call(({ failureOf }) => {
    const descend = () => [1].map(descend);
    const nested = Array.from({ length: 200_000 }).reduce((inner) => [inner], []);
    return Promise.all([descend, () => JSON.stringify(nested), () => JSON.parse("[".repeat(1e6))].map(failureOf));
  });
  assert.deepEqual(names.slice(0, 2), ["RangeError", "RangeError"]);
  assert.match(names[2], /RangeError|SyntaxError/);
});

contract("an error that nothing catches ends the process", async ({ start }) => {
  const inPromise = ({ sleep }) => Promise.reject(new Error("lost")) && sleep(60_000);
  const inTimer = ({ sleep }) => setTimeout(() => JSON.lost()) && sleep(60_000);
  const inMicrotask = ({ sleep }) => queueMicrotask(() => JSON.lost()) ?? sleep(60_000);
  for (const fn of [inPromise, inTimer, inMicrotask]) {
    const { code, stderr } = await start(fn);
    assert.equal(code, 1);
    assert.match(stderr, /lost|not a function/);
  }
});

contract("the fetch globals carry a streamed body", async ({ call }) => {
  const found = await call(async ({ host }) => {
    await host.net.loadFetchGlobals();
    const chunks = [Uint8Array.of(34, 0xc3), Uint8Array.of(0xa9, 34)];
    const body = new ReadableStream({ pull: (next) => (chunks[0] ? next.enqueue(chunks.shift()) : next.close()) });
    const response = new Response(body, { status: 404, headers: new Headers([["X-A", "1"]]) });
    const json = await response.clone().json();
    let text = "";
    for await (const part of response.body.pipeThrough(new TextDecoderStream())) text += part;
    const copy = structuredClone({ at: new Date(5) });
    return [crypto.randomUUID(), json, text, response.ok, response.headers.get("x-a"), copy.at.getTime()];
  });
  assert.match(found.shift(), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.deepEqual(found, ["é", '"é"', false, "1", 5]);
});
