import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { linesOf } from "../../src/map/lines.ts";
import { systemOf, userOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";
import { asJsonLines, asked, asLines, echoing, map, stable } from "./support.js";

const LINES = ["Café", "  审查 {{x}} ", 'a "quoted"\tone'];

scenario("a list gives the same results however it was saved", async (world) => {
  echoing(world, 'vars.x = "never"');
  const clean = asLines(LINES);
  const expected = (await map(world, ["-j1"], clean)).results.map(stable);
  assert.deepEqual(asked(world), LINES);
  const otherEnds = ["\r\n", "\r"].map((end) => clean.replaceAll("\n", end));
  for (const text of [`\ufeff${clean}`, clean.trimEnd(), `${clean}\n \n`, ...otherEnds]) {
    assert.deepEqual((await map(world, [], text)).results.map(stable), expected);
  }
});

scenario("a blank line is no item, and the id is the line's number", async (world) => {
  echoing(world);
  const { results } = await map(world, [], Buffer.from("\n10%\r20%\n\t\ncaf\xe9\n", "latin1"));
  assert.deepEqual(
    results.map(({ index, id, content }) => [index, id, content]),
    [
      [0, 2, "re: 10%\r20%"],
      [1, 4, "re: caf\ufffd"],
    ],
  );
  assert.deepEqual(await map(world, [], ""), { code: 0, stdout: "", stderr: "", results: [] });
});

scenario("UTF-16 and binary are refused once, and nothing is asked", async (world) => {
  echoing(world);
  for (const bytes of [Buffer.from("\ufeff审查\n补丁\n", "utf16le"), Buffer.from("a.txt\0b.txt\0")]) {
    const { code, stdout, stderr } = await map(world, [], bytes);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /^axe: stdin is UTF-16 or binary.*\n$/);
  }
  assert.equal(world.requests.length, 0);
});

scenario("an endless line is refused, and the items before it are finished", async (world) => {
  echoing(world);
  const { code, stdout, stderr } = await world.sh("(echo one; cat /dev/zero) | axe map a");
  assert.deepEqual([code, JSON.parse(stdout).content], [1, "re: one"]);
  assert.match(stderr, /^axe: line 2 of stdin is over the limit of 64 MiB.*\n$/);
});

scenario("--jsonl takes each item's id and variables, and -p goes first", async (world) => {
  echoing(world, 'system_prompt = "{{lang}} {{tone}}"\nvars = { lang = { required = true }, tone = "dry" }');
  const input = asJsonLines([
    { id: "a/1", prompt: "two\nlines {{lang}}", vars: { lang: "de" }, source: "the user's own" },
    { ID: 7, Prompt: "x", Vars: { lang: 1.5, tone: false } },
    { id: null, vars: { lang: "fr", tone: null } },
  ]);
  const { stderr, results } = await map(world, ["--jsonl", "-j1", "-p", "Into {{lang}}:", "--var", "tone=warm"], input);
  assert.deepEqual([stderr, results.map(({ id }) => id)], ["", ["a/1", 7, 3]]);
  assert.deepEqual(world.requests.map(systemOf), ["de warm", "1.5 false", "fr warm"]);
  assert.deepEqual(world.requests.map(userOf), ["Into de:\n\ntwo\nlines {{lang}}", "Into 1.5:\n\nx", "Into fr:"]);
});

scenario("a bad line fails alone, and says where it is and what is wrong", async (world) => {
  echoing(world, 'vars.lang = "en"');
  const cases = [
    ['{"prompt": "torn', /not a JSON object/],
    ['["prompt"]', /not a JSON object/],
    ['{"id": "kept", "promt": "x"}', /"prompt" is missing/],
    ['{"prompt": 5}', /"prompt" is not a string/],
    ['{"prompt": "x", "id": 1234567890123456789}', /"id" is neither.*quotes/],
    ['{"prompt": "x", "vars": "lang=de"}', /"vars" is not an object/],
    ['{"prompt": "x", "vars": {"lang": ["de"]}}', /"lang" needs a value/],
    ['{"prompt": "x", "vars": {"lnag": "de"}}', /no variable "lnag". Did you mean "lang"/],
    ['{"prompt": "x", "vars": {"__proto__": "de"}}', /no variable "__proto__"/],
  ];
  const input = asLines([...cases.map(([line]) => line), '{"prompt": "good"}']);
  const { code, stderr, results } = await map(world, ["--jsonl"], input);
  for (const [n, [, message]] of cases.entries()) {
    assert.match(results[n].error.message, new RegExp(`^line ${n + 1} of stdin: .*${message.source}`));
  }
  assert.deepEqual([code, results[2].id, results.at(-1).content, asked(world)], [1, "kept", "re: good", ["good"]]);
  assert.match(stderr, /ignores the key "promt".*Did you mean "prompt".*\naxe: 9 of 10 items failed/);
});

test("any split into chunks gives the same lines", async () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r") }));
  const property = fc.asyncProperty(chunks, async (pieces) => {
    const whole = pieces.join("");
    const found = [];
    const stream = pieces.map((piece) => Buffer.from(piece));
    for await (const { number, bytes, offset, isEnded } of linesOf(stream, { bytes: Infinity })) {
      const text = Buffer.from(bytes).toString();
      assert.deepEqual([number, offset, isEnded], [found.length + 1, found.join("").length, text.endsWith("\n")]);
      found.push(text);
    }
    assert.deepEqual(found, whole.match(/[^\n]*\n|[^\n]+/g) ?? []);
  });
  await fc.assert(property, { seed: 11, numRuns: 300 });
});
