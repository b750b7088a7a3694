import assert from "node:assert/strict";
import fs from "node:fs";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { failure } from "../support/mock-provider.js";
import { ROOT, scenario } from "../support/world.js";

const FILE = "data/axe/runs/current.jsonl";
const VERSION_1 = fs.readFileSync(`${ROOT}/test/fixtures/run-log-v1.jsonl`, "utf8");

const logged = async (world, ...flags) => (await world.axe(["runs", "--json", ...flags])).json;

scenario("each run adds a line with its facts, and none of its text", async (world) => {
  world.agent();
  world.write("config/axe/config.toml", '[prices."openai/m"]\ninput = 1000\noutput = 2000');
  world.reply({ text: "private answer" }, failure(500, "private error"));
  const { json } = await world.run(["--json", "-p", "private prompt"]);
  await world.run();
  const [{ time, ...first }, second] = (await logged(world)).runs;
  assert.deepEqual(first, {
    version: 1,
    id: json.run_id,
    agent: "a",
    model: "openai/m",
    replied_as: "m",
    input_tokens: 10,
    output_tokens: 5,
    cost: 0.02,
    duration_ms: json.duration_ms,
    exit_code: 0,
  });
  assert.match(time, /^\d{4}-.*Z$/);
  assert.equal(second.exit_code, 3);
  assert.doesNotMatch(world.read(FILE), /private/);
});

scenario("a log of version 1 is listed, filtered and totalled", async (world) => {
  world.write(FILE, VERSION_1);
  assert.deepEqual((await logged(world)).runs, VERSION_1.trimEnd().split("\n").map(JSON.parse));
  const { stdout } = await world.axe(["runs"]);
  assert.match(stdout, /^2026-03-01 09:00:00 +reviewer +\S+ +1500 +\$0\.00810 +4\.2 +0 +mm7k1c00/m);
  assert.match(stdout, /\n3 runs, 1 failed, 1600 tokens, \$0\.00810 \(no price for 1 run\)\n$/);

  const count = async (...flags) => (await logged(world, ...flags)).totals.runs;
  assert.equal(await count("--agent", "reviewer"), 2);
  assert.equal(await count("--since", "2026-03-02"), 2);
  assert.equal(await count("--since", "2026-03-03T10:00+02:00"), 1);
  world.agent();
  await world.run();
  assert.equal(await count("--since", "1h"), 1);
  for (const when of ["yesterday", "2026-13-01", "2026-02-30", "03/02/2026"]) {
    assertFailure(await world.axe(["runs", "--since", when]), 1, /--since takes/);
  }
});

scenario("a torn line costs only itself", async (world) => {
  world.agent();
  world.write(FILE, `\ufeff${VERSION_1.replaceAll("\n", "\r\n")}{"version":1,"id":"to`);
  await world.run();
  const { json, stderr } = await world.axe(["runs", "--json"]);
  assert.equal(json.totals.runs, 4);
  assert.match(stderr, /current\.jsonl:4: skipped 1 line/);
});

scenario("the log is bounded: the oldest file goes, and runs that find it full lose nothing", async (world) => {
  world.agent();
  const full = `${VERSION_1}${" ".repeat(4 * 1024 * 1024)}\n`;
  for (let age = 1; age <= 6; age++) world.write(`data/axe/runs/100000000000${age}-old.jsonl`, full);
  world.write(FILE, full);
  await Promise.all([1, 2, 3, 4].map(() => world.run()));
  assert.ok(!world.exists("data/axe/runs/1000000000001-old.jsonl"));
  assert.equal((await logged(world, "--agent", "a")).totals.runs, 4);
  assert.equal((await logged(world)).totals.runs, 6 * 3 + 4);
});

scenario("the log can be turned off, and one that cannot be written costs nothing", async (world) => {
  world.agent();
  assertAnswer(await world.run([], { env: { XDG_DATA_HOME: world.write("not-a-folder", "") } }), "ok");
  world.write("config/axe/config.toml", "[log]\nenabled = false");
  assertAnswer(await world.run(), "ok");
  assert.ok(!world.exists("data"));
  assert.match((await world.axe(["runs"])).stdout, /^No runs/);
});
