import assert from "node:assert/strict";
import fs from "node:fs";
import fc from "fast-check";
import { failure, HANG, userOf } from "../support/mock-provider.js";
import { eventually, scenario } from "../support/world.js";
import {
  answerTo,
  asked,
  asLines,
  byIndex,
  echoing,
  indexesOf,
  items,
  map,
  OUTPUT,
  parseLines,
  range,
  stored,
  TO_FILE,
} from "./support.js";

const FIXTURE = fs.readFileSync(new URL("fixtures/v1.jsonl", import.meta.url), "utf8");
const FIXTURE_INPUT = asLines(items(4));
const wholeLinesOf = (world) => parseLines(world.read(OUTPUT).replace(/[^\n]+$/, ""));

scenario("killed at 20 moments and resumed, it has every item once and asks no finished one again", async (world) => {
  world.agent();
  world.write(OUTPUT, "");
  const input = asLines(items(1500));
  const moments = fc.sample(fc.noBias(fc.tuple(fc.integer({ min: 1, max: 60 }), fc.nat(8))), { seed: 11, numRuns: 20 });
  let finished = new Set();
  const repeated = [];
  function answer(request) {
    if (finished.has(userOf(request))) repeated.push(userOf(request));
    return answerTo(request);
  }

  for (const [requests, ms] of moments) {
    let count = 0;
    const running = world.axe(["map", "a", "-j8", ...TO_FILE], { stdin: input });
    world.script = (request) => {
      if (++count === requests) setTimeout(() => running.child.kill("SIGKILL"), ms);
      return count > 70 ? HANG : answer(request);
    };
    assert.equal((await running).code, 137);
    const now = new Set(wholeLinesOf(world).map(({ index }) => `item-${index}`));
    for (const item of finished) assert.ok(now.has(item), `${item} was lost`);
    finished = now;
  }
  assert.ok(finished.size > 100, `only ${finished.size} items were finished between the kills`);
  world.script = answer;
  const { code, stdout } = await map(world, ["-j8", ...TO_FILE], input);
  assert.deepEqual([code, stdout, repeated, fs.readdirSync(world.cwd)], [0, "", [], ["out.jsonl"]]);
  assert.deepEqual(
    byIndex(stored(world)).map(({ index, content }) => [index, content]),
    range(1500).map((n) => [n, `re: item-${n}`]),
  );
});

scenario("the fixture resumes, however an editor saved it", async (world) => {
  echoing(world);
  const forms = [FIXTURE, `\ufeff${FIXTURE.replaceAll("\n", "\r\n")}`, FIXTURE.trimEnd(), `${FIXTURE}\n${FIXTURE}`];
  for (const text of forms) {
    world.write(OUTPUT, text);
    const { code, stderr } = await map(world, TO_FILE, FIXTURE_INPUT);
    assert.match(stderr, /^axe: 1 of 4 items failed\. Add --retry-failed.*with id 3: .*\n$/);
    assert.deepEqual([code, world.read(OUTPUT).startsWith(text)], [1, true]);
    assert.equal(JSON.parse(world.read(OUTPUT).slice(text.length)).content, "re: item-1");
    assert.match(world.read(OUTPUT), /\n\{[^\n]*"index":1,[^\n]*\n$/);
  }
  assert.deepEqual(asked(world), Array(forms.length).fill("item-1"));
});

scenario("--retry-failed is not suggested to one who gave it", async (world) => {
  world.agent("");
  world.reply(failure(400, "no"));
  assert.match((await map(world, ["--retry-failed", ...TO_FILE], "x")).stderr, /1 item failed\. The first/);
});

scenario("--retry-failed with the wrong input leaves the failures in the file", async (world) => {
  echoing(world);
  const onlyFailure = FIXTURE.match(/.*"error".*\n/)[0];
  for (const [text, input, message] of [
    [FIXTURE, "something else\n", /line 1 of stdin is not the item/],
    [onlyFailure, "", /stdin ends before it/],
  ]) {
    world.write(OUTPUT, text);
    const { code, stderr } = await map(world, ["--retry-failed", ...TO_FILE], input);
    assert.match(stderr, message);
    assert.deepEqual([code, world.read(OUTPUT), asked(world)], [1, text, []]);
  }
});

scenario("--retry-failed replaces the failures and keeps the rest, through a link", async (world) => {
  echoing(world);
  const real = world.write("elsewhere/real.jsonl", FIXTURE, 0o640);
  fs.symlinkSync(real, world.path(OUTPUT));
  const { code, stderr } = await map(world, ["-j1", "--retry-failed", ...TO_FILE], FIXTURE_INPUT);
  assert.deepEqual([code, stderr, asked(world)], [0, "", ["item-1", "item-2"]]);
  assert.ok(world.read("elsewhere/real.jsonl").startsWith(FIXTURE.replace(/.*"error".*\n/, "")));
  assert.deepEqual([indexesOf(stored(world)), fs.statSync(real).mode & 0o777], [[3, 0, 1, 2], 0o640]);
  assert.deepEqual(fs.readdirSync(world.path("elsewhere")), ["real.jsonl"]);
});

scenario("a last line torn anywhere is dropped, and only its item runs again", async (world) => {
  echoing(world);
  const input = "one\n审查\n";
  await map(world, ["-j1", ...TO_FILE], input);
  const whole = fs.readFileSync(world.path(OUTPUT));
  const second = whole.indexOf("\n") + 1;
  const cuts = [second + 1, second + 12, whole.indexOf("审") + 1, whole.length - 2].map((at) => whole.subarray(0, at));
  for (const torn of [...cuts, Buffer.concat([whole.subarray(0, second), Buffer.alloc(300)])]) {
    world.write(OUTPUT, torn);
    const { code, stderr } = await map(world, TO_FILE, input);
    assert.match(stderr, /^axe: warning: line 2 of out\.jsonl was cut short.*\n$/);
    assert.deepEqual([code, stored(world).map(({ content }) => content)], [0, ["re: one", "re: 审查"]]);
  }
  assert.deepEqual(asked(world), ["one", ...Array(6).fill("审查")]);
});

scenario("another input, agent or prompt is refused before anything is asked or stored", async (world) => {
  echoing(world, 'vars.x = "1"');
  world.agent("", { name: "b" });
  world.write(OUTPUT, FIXTURE);
  const cases = [
    [
      ["a"],
      FIXTURE_INPUT.replace("item-3", "other"),
      /line 4 of stdin is not the item that out\.jsonl holds with index 3/,
    ],
    [["a"], asLines(items(3)), /holds the item with index 3, but stdin ends before it/],
    [["a"], "", /stdin ends before it/],
    [["a", "-p", "Translate"], FIXTURE_INPUT, /line 1 of stdin/],
    [["a", "--var", "x=2"], FIXTURE_INPUT, /line 1 of stdin/],
    [["b"], FIXTURE_INPUT, /line 1 of stdin/],
    [["a", "--shard", "1/2"], FIXTURE_INPUT, /line 2 of out\.jsonl belongs to another shard/],
  ];
  for (const [words, stdin, message] of cases) {
    const { code, stderr } = await world.axe(["map", ...words, ...TO_FILE], { stdin });
    assert.match(stderr, new RegExp(`^axe: .*${message.source}.*\n$`));
    assert.deepEqual([code, world.requests.length, world.read(OUTPUT)], [1, 0, FIXTURE]);
  }
});

scenario("lines that were added to the input are run, and a saved stdout resumes too", async (world) => {
  echoing(world);
  world.write(OUTPUT, (await map(world, ["--shard", "1/3"], asLines(items(3300)))).stdout);
  const { code } = await map(world, ["--shard", "1/3", ...TO_FILE], asLines(items(3303)).replaceAll("\n", "\r\n"));
  assert.deepEqual([code, asked(world).slice(1100), stored(world).length], [0, ["item-3301"], 1101]);
});

scenario("a file that is not map's, or is damaged or newer, is refused and left as it was", async (world) => {
  echoing(world);
  const cases = [
    ["my notes", /line 1 of out\.jsonl is not a result of axe map/],
    ['{"prompt":"the input itself"}', /line 1 of out\.jsonl is not/],
    [FIXTURE.replace("}\n", "\n"), /line 1 of out\.jsonl is not/],
    [FIXTURE.replace('"index":0', '"index":-1'), /line 2 of out\.jsonl is not/],
    [FIXTURE.replace('"version":1', '"version":2'), /line 1 of out\.jsonl has format version 2.*newer axe/],
  ];
  for (const [text, message] of cases) {
    world.write(OUTPUT, text);
    const { code, stderr } = await map(world, ["--retry-failed", ...TO_FILE], FIXTURE_INPUT);
    assert.match(stderr, message);
    assert.deepEqual([code, world.read(OUTPUT), fs.readdirSync(world.cwd)], [1, text, ["out.jsonl"]]);
  }
  await world.sh("mkfifo pipe");
  for (const name of [".", "pipe"]) assert.match((await map(world, ["-o", name], "x")).stderr, /not a regular file/);
  assert.equal(world.requests.length, 0);
});

scenario("a second run on one file is refused, and a signal stores only what was finished", async (world) => {
  world.agent();
  world.script = (request) => (userOf(request) === "item-1" ? HANG : answerTo(request));
  const input = asLines(items(3));
  const first = world.axe(["map", "a", ...TO_FILE], { stdin: input });
  await eventually(() => world.requests.length === 3 && wholeLinesOf(world).length === 2);
  fs.symlinkSync("out.jsonl", world.path("work/alias"));
  const second = await map(world, ["--output", "alias"], input);
  assert.match(second.stderr, /another axe map is writing to alias/);
  assert.deepEqual([second.code, world.requests.length], [1, 3]);

  first.child.kill("SIGTERM");
  assert.deepEqual([(await first).code, indexesOf(byIndex(stored(world)))], [143, [0, 2]]);
  assert.equal(world.exists(`${OUTPUT}.lock`), false);
});

scenario("no key reaches the file, from an id, an answer or an error", async (world) => {
  const key = world.env.OPENAI_API_KEY;
  world.agent();
  world.reply({ text: key }, failure(500, key));
  const line = `${JSON.stringify({ id: key, prompt: "x" })}\n`;
  await map(world, ["--jsonl", "--output", "new/folder/out.jsonl"], line + line);
  assert.equal(world.read("work/new/folder/out.jsonl").match(/\[redacted\]/g).length, 4);
});
