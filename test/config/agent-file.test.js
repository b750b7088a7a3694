import assert from "node:assert/strict";
import fs from "node:fs";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { CANARY, ROOT, scenario } from "../support/world.js";

const EVERY_KEY = fs.readFileSync(`${ROOT}/test/fixtures/every-key.toml`, "utf8");
const FILE = "config/axe/agents/a.toml";

scenario("a file reads the same with a BOM, CRLF or keys in capitals", async (world) => {
  const show = (text) => world.write(FILE, text) && world.axe(["agents", "show", "a", "--json"]);
  const clean = await show(EVERY_KEY);
  assert.deepEqual([clean.stderr, clean.json.retry.backoff], ["", "linear"]);
  const capitals = EVERY_KEY.replace(/^(?!language|ticket)(\w+ =|\[.*)/gm, (key) => key.toUpperCase());
  const variants = [
    `\ufeff${EVERY_KEY}`,
    EVERY_KEY.replaceAll("\n", "\r\n"),
    EVERY_KEY.replaceAll("\n", "\r"),
    capitals.replace("linear", "Linear"),
  ];
  for (const text of variants) assertAnswer(await show(text), clean.stdout);
});

scenario("a bad file exits 2 with its line and the fix", async (world) => {
  const mistakes = {
    "timeout = ": /a\.toml:3:\d+: invalid TOML/,
    "description = “curly”": /a\.toml:3.*straight quotes/,
    "timeout =\u00a060": /a\.toml:3:10.*Retype the space/,
    'workdir = "C:\\Users\\me"': /a\.toml:3.*Double each backslash/,
    'description = "\\d+"': /a\.toml:3.*Double each backslash/,
    'system_prompt = "One.\nTwo."': /a\.toml:3.*Close the quotes/,
    'name = "b"': /a\.toml:3.*set earlier too/,
    "[[budget]]\nmax_tokens = 1": /a\.toml:3: budget must not be a list/,
    '[[shell]]\nsandbox = "required"': /a\.toml:3: shell must not be a list/,
    'vars = ["language"]': /a\.toml:3: vars must not be a list/,
    'timeout = "60"': /a\.toml:3: timeout must be a number/,
    'tools = ["read_fiel"]': /a\.toml:3: tools must be one of .*"read_file"/,
    "\n[sub_agents_config]\nmax_depth = 6": /a\.toml:5: sub_agents_config\.max_depth must be at most 5/,
    "[budget]\nmax_tokens = -1": /a\.toml:4: budget\.max_tokens must not be negative/,
    'Name = "b"': /name is set twice/,
    '[[mcp_servers]]\nname = "s"\ntransport = "stdio"': /a\.toml:3: mcp_servers\.command is missing/,
    'workdir = "$NOT_SET/x"': /a\.toml:3: workdir .*NOT_SET/,
    'workdir = "absent"': /is not a folder/,
    'skill = "absent"': /a\.toml:3: skill "absent" not found.*skills\/absent/,
  };
  for (const [toml, message] of Object.entries(mistakes)) {
    world.agent(toml);
    assertFailure(await world.run(), 2, message);
  }
  world.agent("", { model: "gpt" });
  assertFailure(await world.run(), 2, /a\.toml:2: model must be provider\/model/);
  world.write(FILE, 'name = "a"');
  assertFailure(await world.run(), 2, /model is missing/);
  world.write(FILE, Buffer.from('\ufeffname = "a"', "utf16le"));
  assertFailure(await world.run(), 2, /not UTF-8/);
  assert.equal(world.requests.length, 0);
});

scenario("an unknown key warns, names the likely one, and the run goes on", async (world) => {
  world.agent('timeot = 1\ntemperature = 0\n[params]\ntools = ["read_file"]\n[param.response_format]');
  const { code, stderr } = await world.run();
  assert.equal(code, 0);
  assert.match(stderr, /a\.toml:3: unknown key "timeot".*"timeout"/);
  assert.match(stderr, /a\.toml:4: unknown key "temperature"\. Move it under \[params\]/);
  assert.match(stderr, /a\.toml:6: unknown key "params\.tools"\. Move it above/);
  assert.match(stderr, /a\.toml:7: unknown key "param".*"params"/);
});

scenario("config.toml reads as it is saved, and its errors quote no key", async (world) => {
  world.agent();
  const key = `${CANARY}from-file`;
  world.write("config/axe/config.toml", `\ufeff[Providers.OpenAI]\r\nAPI_KEY = "${key}"\r\n`);
  assertAnswer(await world.run([], { env: { OPENAI_API_KEY: "" } }), "ok");
  assert.equal(world.last.headers.authorization, `Bearer ${key}`);
  for (const line of [`api_key = ${key}`, `api_key = ["${key}"]`]) {
    world.write("config/axe/config.toml", `[providers.openai]\n${line}`);
    assertFailure(await world.run(), 2, /config\.toml:2/);
  }
});
