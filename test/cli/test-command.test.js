import assert from "node:assert/strict";
import fs from "node:fs";
import { failure, HANG, systemOf, toolResultsOf, userOf } from "../support/mock-provider.js";
import { eventually, needs, onPath, scenario } from "../support/world.js";

const FOLDER = "work/axe/agents";
const RECORDING = `${FOLDER}/recordings/a/t.json`;
const test = (rest = "", name = "t") => `\n[[tests]]\nname = ${JSON.stringify(name)}\n${rest}\n`;
const agent = (world, toml, name = "a") => world.agent(toml, { folder: FOLDER, name });

async function axeTest(world, code, flags = [], options = {}) {
  const run = await world.axe(["test", ...flags], options);
  assert.equal(run.code, code, run.stdout + run.stderr);
  return run;
}

scenario("tests are recorded beside the agent, and then need no provider", async (world) => {
  const toml = '[vars]\nwho = "nobody"';
  agent(world, toml + test('prompt = "Hi {{who}}"\nvars = { who = "you" }\nstdin_file = "in.txt"'));
  agent(world, test(), "b");
  agent(world, 'skill = "not-on-this-machine"', "untested");
  world.write(`${FOLDER}/in.txt`, "one {{who}}\ntwo\n");
  const missing = await axeTest(world, 1, ["a"]);
  assert.match(missing.stdout, /no recording at axe\/agents\/recordings\/a\/t\.json.* axe test a --record --only t\n/);

  await axeTest(world, 0, ["--record"]);
  assert.equal(userOf(world.requests[0]), "Hi you\n\none {{who}}\ntwo\n");
  const log = world.read("data/axe/runs/current.jsonl");
  assert.equal(log.trim().split("\n").length, 2);
  world.write(`${FOLDER}/in.txt`, "\ufeffone {{who}}\r\ntwo\r\n\r\n");
  const { stdout, stderr } = await axeTest(world, 0, [], { env: { OPENAI_API_KEY: "" } });
  assert.deepEqual([stdout, stderr], ["ok    a: t\nok    b: t\n\n2 passed, 0 failed\n", ""]);
  assert.equal(world.requests.length, 2);
  assert.equal(world.read("data/axe/runs/current.jsonl"), log);
});

scenario("each expectation can pass and can fail", async (world) => {
  const cases = [
    ['contains = ["Ann", "3"]'],
    ['contains = ["Ann", "ann"]', 'does not contain "ann"'],
    ['not_contains = "Bob"'],
    ['not_contains = "Ann"', 'contains "Ann"'],
    ["matches = ['(?i)ANN', '}$']"],
    ["matches = '^Ann'", "does not match /^Ann/"],
    ["json = true"],
    ["json = false", "is JSON"],
    ["json = { user = { name = 'Ann' }, list = [{ n = 3 }] }"],
    ["json = { user = { age = '3' } }", 'json.user.age is 3, not "3"'],
    ["json = { constructor = 1 }", "json.constructor is missing, not 1"],
    ["json = { list = [] }", 'json.list is [{"n":3,"m":4}], not []'],
    ['tools_called = ["list_directory"]'],
    ['tools_called = ["read_file"]', "read_file was not called (called: list_directory)"],
    ["tools_called = []", "no tool should be called"],
    ["max_tokens = 30"],
    ["max_tokens = 29", "used 30 tokens, over 29"],
    ["exit_code = 4", "the exit code is 0, not 4"],
  ];
  const tests = cases.map(([expect], at) => test(`expect = { ${expect} }`, `t${at}`));
  agent(world, `tools = ["list_directory"]${tests.join("")}`);
  const text = '{"user":{"name":"Ann","age":3},"list":[{"n":3,"m":4}]}\n';
  world.script = (_, index) => (index % 2 ? { text } : { calls: [["list_directory", { path: "." }]] });
  await axeTest(world, 1, ["--record"]);
  const reports = (await axeTest(world, 1)).stdout.split(/^(?=\S)/m);
  for (const [at, [expect, problem]] of cases.entries()) {
    assert.ok(problem ? reports[at].includes(problem) : reports[at].startsWith("ok"), `${expect}: ${reports[at]}`);
  }
  assert.ok(reports[1].includes(`> ${text}`));
  assert.equal(reports.at(-1), "7 passed, 11 failed\n");
});

scenario("an expected exit code passes, but a differing request never does", async (world) => {
  const toml = (prompt) => `max_turns = 1${test(`prompt = "${prompt}"\nexpect = { exit_code = 1 }`)}`;
  agent(world, toml("old"));
  world.reply({ calls: [["anything", {}]] });
  await axeTest(world, 0, ["--record"]);
  await axeTest(world, 0);
  agent(world, toml("new"));
  assert.match((await axeTest(world, 1)).stdout, /- old\n +\+ new/);
});

scenario("an outage, a missing key or Ctrl-C does not cost a good recording", async (world) => {
  agent(world, test());
  await axeTest(world, 0, ["--record"]);
  const good = world.read(RECORDING);
  world.reply(failure(503, "down for a while"));
  assert.match((await axeTest(world, 1, ["--record"])).stdout, /exit code is 3, not 0: .*down for a while/);
  assert.match((await axeTest(world, 1, ["--record"], { env: { OPENAI_API_KEY: "" } })).stdout, /OPENAI_API_KEY/);
  world.reply(HANG);
  const running = world.axe(["test", "--record"]);
  await eventually(() => world.requests.length === 3);
  running.child.kill("SIGINT");
  assert.equal((await running).code, 130);
  assert.equal(world.read(RECORDING), good);
});

scenario("a test does not touch memory", async (world) => {
  agent(world, `[memory]\nenabled = true${test()}`);
  await world.run(["-p", "a private task"]);
  const memory = world.read("data/axe/memory/a.md");
  for (const flag of ["--live", "--record"]) {
    await axeTest(world, 0, [flag]);
    assert.equal(systemOf(world.last), "");
  }
  assert.equal(world.read("data/axe/memory/a.md"), memory);
});

scenario("--live compares models by passes, cost and time, and records nothing", async (world) => {
  world.write("config/axe/config.toml", '[prices."openai/good"]\ninput = 1000\noutput = 10000\n');
  agent(world, test('expect = { contains = "good" }') + test("", "any"));
  world.script = ({ body }) => ({ text: body.model });
  const { stdout } = await axeTest(world, 1, ["--live", "--model", "openai/good", "--model", "openai/poor"]);
  assert.match(stdout, /FAIL {2}a: t \(openai\/poor, [\d.]+ s\)/);
  assert.match(stdout, /MODEL +PASSED +TOKENS +COST +TIME\nopenai\/good +2\/2 +30 +\$0\.12 +[\d.]+ s\n/);
  assert.match(stdout, /openai\/poor +1\/2 +30 +unknown +[\d.]+ s\n\n3 passed, 1 failed\n$/);
  assert.ok(!world.exists(`${FOLDER}/recordings`));
});

scenario("--model stands in for the whole tree, and the replay says so", async (world) => {
  agent(world, `sub_agents = ["b"]${test('expect = { tools_called = ["list_directory"] }')}`);
  agent(world, 'tools = ["list_directory"]', "b");
  const calls = (name, input) => ({ calls: [[name, input]] });
  world.reply(calls("call_agent", { agent: "b", task: "go" }), calls("list_directory", { path: "." }), { text: "ok" });
  await axeTest(world, 0, ["--record", "--model", "openai/small"]);
  assert.deepEqual(
    world.requests.map(({ body }) => body.model),
    Array(4).fill("small"),
  );
  assert.match((await axeTest(world, 0)).stdout, /^ok {4}a: t \(recorded from openai\/small\)\n/);
});

scenario("any name gives one portable file, and the command in a failure records that test", async (world) => {
  const names = ["../It's A/B: $HOME?", "日本語", "🙂", "x".repeat(300)];
  agent(world, names.map((name) => test("", name)).join(""));
  const [, command] = /Record it with: (.*)/.exec((await axeTest(world, 1)).stdout);
  assert.equal((await world.sh(command)).code, 0);
  assert.deepEqual(fs.readdirSync(world.path(FOLDER, "recordings/a")), ["it-s-a-b-home.json"]);
  await axeTest(world, 0, ["--record"]);
  assert.match((await axeTest(world, 0)).stdout, /4 passed/);
});

scenario("a fault in one agent or test is reported, and the others run", async (world) => {
  agent(world, test('stdin_file = "gone.txt"') + test('vars = { x = "1" }', "u") + test("", "fine"));
  agent(world, test("expect = { matches = '(' }"), "b");
  agent(world, test("", "A b") + test("", "a-b"), "c");
  agent(world, "= broken", "d");
  const { stdout } = await axeTest(world, 2, ["--live"]);
  assert.match(stdout, /cannot read the stdin_file .*gone\.txt/);
  assert.match(stdout, /declares no variable "x"/);
  assert.match(stdout, /b\.toml:6: tests\.expect\.matches is invalid/);
  assert.match(stdout, /c\.toml:9: tests\.name would share a-b\.json/);
  assert.match(stdout, /d\.toml:3:1: invalid TOML/);
  assert.match(stdout, /1 passed, 5 failed/);
  assert.equal(world.requests.length, 1);
});

scenario("a misspelt or misplaced expectation fails the tests, and only warns in a run", async (world) => {
  for (const [keys, message] of [
    ['expect = { contain = "x" }', /a\.toml:6: unknown key "tests\.expect\.contain"\. Did you mean "contains"/],
    ['expects = { contains = "x" }', /Did you mean "expect"/],
    ["max_tokens = 1", /Move it under \[tests\.expect\]/],
  ]) {
    agent(world, test(keys));
    assert.match((await axeTest(world, 2, ["--live"])).stdout, message);
  }
  assert.equal(world.requests.length, 0);
  const { code, stderr } = await world.run([]);
  assert.equal(code, 0);
  assert.match(stderr, /warning: .*unknown key/);
});

scenario("a sub-agent's outage or missing key does not cost a good recording", async (world) => {
  agent(world, `sub_agents = ["b"]${test()}`);
  agent(world, 'system_prompt = "child"', "b");
  let childReply = { text: "fine" };
  world.script = (request) => {
    if (systemOf(request) === "child") return childReply;
    return toolResultsOf(request).length > 0 ? { text: "ok" } : { calls: [["call_agent", { agent: "b", task: "go" }]] };
  };
  await axeTest(world, 0, ["--record"]);
  const good = world.read(RECORDING);
  childReply = failure(503, "down for a while");
  assert.match((await axeTest(world, 1, ["--record"])).stdout, /nothing was recorded, because b failed: .*down for/);
  world.write(`${FOLDER}/b.toml`, 'name = "b"\nmodel = "anthropic/m"');
  assert.match(
    (await axeTest(world, 1, ["--record"], { env: { ANTHROPIC_API_KEY: "" } })).stdout,
    /b failed: no API key/,
  );
  assert.equal(world.read(RECORDING), good);
});

scenario("the fix that a failure names is one that a test can use", async (world) => {
  world.agent(`[vars]\nwho = { required = true }${test()}${test('vars = { who = "me" }', "u")}`);
  const { stdout } = await axeTest(world, 1, ["--no-local"]);
  assert.match(stdout, /requires the variable "who"\. Set it: vars = \{ who = "VALUE" \} in the test/);
  assert.match(stdout, /axe test a --no-local --record --only u\n/);
});

scenario("finding no test is a failure, and so is a flag that cannot hold", async (world) => {
  assert.match((await axeTest(world, 1)).stderr, /no test found/);
  agent(world, "");
  assert.match((await axeTest(world, 1, ["a"])).stderr, /no test found in .*a\.toml/);
  agent(world, test("", "adds"));
  for (const [code, flags, message] of [
    [2, ["missing"], /"missing" not found/],
    [1, ["--only", "add"], /no test is named "add".*adds/],
    [1, ["--model", "openai/x"], /Add --live or --record/],
    [1, ["--record", "--model", "openai/x", "--model", "openai/y"], /one --model/],
    [2, ["--live", "--model", "bare"], /provider\/model/],
  ]) {
    assert.match((await axeTest(world, code, flags)).stderr, message);
  }
  assert.equal(world.requests.length, 0);
});

scenario("an XML parser reads --junit, whatever the model said", needs("Python", onPath("python3")), async (world) => {
  agent(world, test('expect = { contains = "absent" }', 'a <"name"> & more') + test());
  world.reply({ text: `]]></failure> \x00\x1b \ud800 🙂 ${world.env.OPENAI_API_KEY}` });
  await axeTest(world, 1, ["--record", "--junit", "reports/junit.xml"]);
  const script = `import json, xml.etree.ElementTree as E
root = E.parse("reports/junit.xml").getroot()
cases = [[case.get("name"), case.findtext("failure")] for case in root.iter("testcase")]
print(json.dumps([root.get("tests"), root.get("failures"), cases]))`;
  const [tests, failures, [failed, passed]] = (await world.spawn(["python3", "-c", script])).json;
  assert.deepEqual(
    [tests, failures, failed[0], passed],
    ["2", "1", 'a <"name"> & more (openai/m)', ["t (openai/m)", null]],
  );
  assert.match(failed[1], /> \]\]><\/failure> \ufffd\ufffd \ufffd+ 🙂 \[redacted\]$/);
});
