import assert from "node:assert/strict";
import fs from "node:fs";
import { Validator } from "@cfworker/json-schema";
import { parse } from "smol-toml";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { CANARY, ROOT, scenario } from "../support/world.js";

scenario("list is sorted, shows each name once, and warns of a broken file", async (world) => {
  world.agent('description = "global"', { name: "b" });
  world.agent('description = """two\nlines"""', { name: "b", folder: "work/axe/agents" });
  world.agent();
  world.write("config/axe/agents/broken.toml", "name = ");
  const { code, stdout, stderr } = await world.axe(["agents", "list"]);
  assert.deepEqual([code, stdout], [0, "a\nb - two lines\n"]);
  assert.match(stderr, /warning: .*broken\.toml:1/);
  const { json } = await world.axe(["agents", "list", "--json", "--no-local"]);
  assert.deepEqual(json[1], {
    name: "b",
    description: "global",
    model: "openai/m",
    path: world.path("config/axe/agents/b.toml"),
  });
});

scenario("show prints the keys that are set, and no credential", async (world) => {
  const file = world.agent(`[memory]\nlast_n = 3
[[mcp_servers]]\nname = "s"\ntransport = "sse"\nurl = "http://u:${CANARY}1@127.0.0.1/?key=${CANARY}2"
headers = { Authorization = "Bearer ${CANARY}3" }`);
  const { stdout } = await world.axe(["agents", "show", "a"]);
  assert.match(stdout, /^Model: +openai\/m$/m);
  assert.match(stdout, /^Memory Last N: +3$/m);
  assert.doesNotMatch(stdout, /Timeout/);
  const { json } = await world.axe(["agents", "show", "a", "--json"]);
  assert.deepEqual([json.path, json.mcp_servers[0].headers], [file, { Authorization: "[redacted]" }]);
  assertFailure(await world.axe(["agents", "show", "absent"]), 1, /not found/);
});

scenario("init picks its folder, never overwrites, and writes a template that runs", async (world) => {
  const init = (...args) => world.axe(["agents", "init", ...args], { env: { ANTHROPIC_API_KEY: "" } });
  assertAnswer(await init("a"), `${world.path("config/axe/agents/a.toml")}\n`);
  assertAnswer(await world.run(), "ok");
  assertFailure(await init("A"), 1, /already exists/);
  fs.mkdirSync(world.path("work/axe/agents"), { recursive: true });
  assertAnswer(await init("b"), `${world.path("work/axe/agents/b.toml")}\n`);
  assertAnswer(await init("c", "--agents-dir", "new"), `${world.path("work/new/c.toml")}\n`);
  assertFailure(await init("../c"), 1, /not an agent's name/);
});

scenario("every commented line of the template is valid once it is uncommented", async (world) => {
  await world.axe(["agents", "init", "a"]);
  const file = "config/axe/agents/a.toml";
  world.write(file, world.read(file).replace(/^# /gm, ""));
  const { json, stderr } = await world.axe(["agents", "show", "a", "--json"]);
  assert.deepEqual([json.tests.length, json.retry, stderr], [1, { max_retries: 3 }, ""]);
});

scenario("edit runs an editor with arguments, and the file's name stays an argument", async (world) => {
  const file = world.agent("", { name: "x $(touch pwned)" });
  const edit = (env) => world.axe(["agents", "edit", "x $(touch pwned)"], { env });
  assertAnswer(await edit({ VISUAL: "echo -n visual", EDITOR: "false" }), `visual ${file}`);
  assert.ok(!world.exists("work/pwned"));
  assertFailure(await edit({ EDITOR: "false" }), 1, /exited with code 1/);
  assertFailure(await edit({}), 1, /Set EDITOR/);
});

scenario("check reports every problem with no model call", async (world) => {
  world.agent("", { name: "good" });
  world.agent('files = ["*.none"]\ntemprature = 1', { name: "odd" });
  assertAnswer(await world.axe(["agents", "check", "good"]), "good: ok\n");
  assert.equal((await world.axe(["agents", "check"])).code, 0);

  world.agent('sub_agents = ["absent"]', { name: "bad", model: "anthropic/m" });
  const { code, stdout } = await world.axe(["agents", "check"], { env: { ANTHROPIC_API_KEY: "" } });
  assert.equal(code, 2);
  for (const finding of [
    /^bad: error: .*ANTHROPIC_API_KEY/m,
    /^bad: error: .*"absent"/m,
    /^odd: warning: .*\*\.none/m,
  ]) {
    assert.match(stdout, finding);
  }
  assert.equal(world.requests.length, 0);
});

scenario("the JSON Schema accepts a file of every key, and points at a wrong one", async (world) => {
  const { json: schema } = await world.axe(["agents", "schema"]);
  const isValid = (toml) => new Validator(schema, "7").validate(JSON.parse(JSON.stringify(parse(toml)))).valid;
  assert.ok(isValid(fs.readFileSync(`${ROOT}/test/fixtures/every-key.toml`, "utf8")));
  for (const wrong of ['tools = ["rm"]', "timeot = 1", "[retry]\nmax_retries = -1"]) {
    assert.ok(!isValid(`name = "a"\nmodel = "p/m"\n${wrong}`), wrong);
  }
  assert.match(schema.properties.budget.properties.max_cost.description, /Dollars/);
});

scenario("config init makes a private config.toml and a skill, and keeps what exists", async (world) => {
  const folder = `${world.path("config/axe")}\n`;
  assertAnswer(await world.axe(["config", "init"]), folder);
  assert.equal(fs.statSync(world.path("config/axe/config.toml")).mode & 0o777, 0o600);
  world.agent('skill = "sample"');
  assertAnswer(await world.run(), "ok");
  world.write("config/axe/config.toml", "# mine");
  assertAnswer(await world.axe(["config", "init"]), folder);
  assert.equal(world.read("config/axe/config.toml"), "# mine");
  assertAnswer(await world.axe(["config", "path"]), folder);
});
