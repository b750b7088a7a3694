import assert from "node:assert/strict";
import { failure, HANG, systemOf, userOf } from "../support/mock-provider.js";
import { eventually, scenario } from "../support/world.js";
import {
  answerTo,
  asked,
  asLines,
  byIndex,
  echoing,
  gate,
  indexesOf,
  items,
  map,
  parseLines,
  range,
  stable,
} from "./support.js";

scenario("each line gets its envelope, in the order of the input", async (world) => {
  world.agent();
  const answers = range(4).map(gate);
  world.script = async (request) => {
    const n = Number(userOf(request).slice(5));
    if (n < 3) await answers[n + 1];
    setTimeout(answers[n].open, 20);
    return answerTo(request);
  };
  const { code, stderr, results } = await map(world, [], asLines(items(4)));
  assert.deepEqual([code, stderr], [0, ""]);
  assert.deepEqual(
    results.map(({ version, index, id, content }) => [version, index, id, content]),
    range(4).map((n) => [1, n, n + 1, `re: item-${n}`]),
  );
  world.script = answerTo;
  const { version: _v, index: _i, id: _id, input_hash: _hash, ...envelope } = results[0];
  assert.deepEqual(stable(envelope), stable((await world.run(["--json", "-p", "item-0"])).json));
  assert.equal(parseLines(world.read("data/axe/runs/current.jsonl")).length, 5);
});

scenario("-j items run at once and no more, over as many connections", async (world) => {
  world.agent();
  const full = gate();
  let [open, most] = [0, 0];
  world.script = async (request) => {
    most = Math.max(most, ++open);
    if (open === 16) setTimeout(full.open, 50);
    await full;
    open--;
    return answerTo(request);
  };
  const { stderr, results } = await map(world, ["-j16"], asLines(items(200)));
  assert.deepEqual([stderr, most, indexesOf(results)], ["", 16, range(200)]);
  assert.ok(new Set(world.requests.map(({ socket }) => socket)).size <= 32);
});

scenario("a result comes while stdin is still open, from the agent as it was loaded", async (world) => {
  echoing(world, 'system_prompt = "FIRST"');
  const running = world.axe(["map", "a"], { stdin: null });
  running.child.stdin.write("one\ntw");
  await eventually(() => running.output.stdout.includes("re: one"));
  world.agent('system_prompt = "SECOND"');
  running.child.stdin.end("o");
  assert.equal((await running).code, 0);
  assert.deepEqual([asked(world), systemOf(world.last)], [["one", "two"], "FIRST"]);
});

scenario("an endless input is read only so far ahead of a slow item", async (world) => {
  world.agent();
  world.script = (request) => (userOf(request) === "first" ? HANG : answerTo(request));
  const running = world.sh("(echo first; yes) | axe map a -j 8");
  await eventually(() => world.requests.length > 1024);
  await new Promise((resolve) => setTimeout(resolve, 500));
  assert.ok(world.requests.length <= 1024 + 8, `${world.requests.length} were asked`);
  assert.equal(running.output.stdout, "");
});

scenario("a closed stdout ends an endless batch quietly", async (world) => {
  echoing(world);
  const { stdout, stderr } = await world.sh(
    "set -o pipefail; { yes || true; } | axe map a | head -1 >/dev/null; echo $?",
  );
  assert.deepEqual([stdout, stderr], ["141\n", ""]);
});

scenario("a signal ends a batch that waits for a model and for input", async (world) => {
  world.agent();
  world.reply(HANG);
  const running = world.axe(["map", "a"], { stdin: null });
  running.child.stdin.write("one\n");
  await eventually(() => world.requests.length);
  running.child.kill("SIGINT");
  const { code, stdout, stderr } = await running;
  assert.deepEqual([code, stdout, stderr], [130, "", ""]);
});

scenario("a failed item is a line with an error, and the others go on", async (world) => {
  world.agent("timeout = 3");
  const replies = { "item-1": failure(500, "outage"), "item-2": HANG, "item-3": { text: "cut", finish: "length" } };
  world.script = (request) => replies[userOf(request)] ?? answerTo(request);
  const { code, stderr, results } = await map(world, ["--strict"], asLines(items(5)));
  assert.deepEqual(
    [code, results.map(({ error }) => error?.kind)],
    [1, [undefined, "provider", "timeout", "answer", undefined]],
  );
  assert.match(stderr, /^axe: 3 of 5 items failed\. The first, with id 2: .*outage.*\n$/);
});

scenario("a missing key fails once, and not for every item", async (world) => {
  world.agent("", { model: "anthropic/m" });
  const { code, stdout, stderr } = await map(world, [], asLines(items(100)), { env: { ANTHROPIC_API_KEY: "" } });
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /^axe: no API key for anthropic.*\n$/);
});

scenario("four shards together are the unsharded result, counted from 0 or from 1", async (world) => {
  echoing(world);
  const input = asLines(items(41)).replace("item-7\n", "item-7\n\n");
  const whole = (await map(world, [], input)).results.map(stable);
  for (const first of [0, 1]) {
    const shards = await Promise.all(range(4).map((n) => map(world, ["--shard", `${first + n}/4`], input)));
    assert.deepEqual(byIndex(shards.flatMap(({ results }) => results)).map(stable), whole);
    assert.deepEqual(indexesOf(shards[0].results).slice(0, 2), [first, first + 4]);
  }
  assert.deepEqual([whole.length, world.requests.length], [41, 3 * 41]);
});

scenario("bad flags are refused before anything is asked", async (world) => {
  echoing(world, "vars.lang = { required = true }");
  const cases = [
    [["-j0"], /-j takes 1 to 512/],
    [["-j", "513"], /-j takes 1 to 512/],
    ...["5/4", "0/0", "1", "-1/4"].map((shard) => [[`--shard=${shard}`], /--shard takes I\/N/]),
    [["--retry-failed"], /--output FILE/],
    [["--output="], /--output FILE/],
    [[], /requires the variable "lang"/],
    [["--jsonl", "--var", "lnag=x"], /Did you mean "lang"/],
  ];
  for (const [flags, message] of cases) {
    const { code, stdout, stderr } = await map(world, flags, "one\n");
    assert.deepEqual([code, stdout, world.requests.length], [1, "", 0]);
    assert.match(stderr, message);
  }
});

scenario("--verbose names the item on each line", async (world) => {
  echoing(world);
  assert.match((await map(world, ["-v", "-j1"], "one\ntwo\n")).stderr, /^(#0 \[a\] .*\n){3}(#1 \[a\] .*\n){3}$/);
});

scenario("concurrent items all reach the agent's memory", async (world) => {
  echoing(world, "[memory]\nenabled = true\nlast_n = 2");
  assert.equal((await map(world, ["-j32"], asLines(items(100)))).stderr, "");
  const tasks = world.read("data/axe/memory/a.md").match(/(?<=Task:\*\* ).*/g);
  assert.deepEqual(tasks.sort(), items(100).sort());
});
