import assert from "node:assert/strict";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { userOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";

const SCHEMA = {
  type: "object",
  properties: { verdict: { enum: ["pass", "fail"] }, lines: { type: "array", items: { $ref: "#/$defs/line" } } },
  required: ["verdict"],
  additionalProperties: false,
  $defs: { line: { type: "integer", minimum: 1 } },
};
const GOOD = '{"verdict":"pass","lines":[12345678901234567890]}';

function agentWith(world, schema, more = "") {
  world.write("config/axe/agents/s.json", `\ufeff${JSON.stringify(schema, null, 2).replaceAll("\n", "\r\n")}`);
  world.agent(`${more}\n[params.response_format]\ntype = "json_schema"\nschema = "s.json"`);
}

scenario("a fence is removed, and the JSON inside it is printed as it was written", async (world) => {
  agentWith(world, SCHEMA);
  for (const text of [GOOD, `\`\`\`json\r\n${GOOD}\r\n\`\`\`\n`, ` \`\`\`${GOOD}\`\`\``]) {
    world.reply({ text });
    assertAnswer(await world.run(["--stream"]), GOOD);
  }
  assert.equal(world.requests.length, 3);
});

scenario("a wrong answer goes back with its errors, and none of it is printed", async (world) => {
  agentWith(world, SCHEMA);
  world.reply({ text: "Sure!" }, { text: '{"verdict":"ok","lines":[3,0],"extra":1}' }, { text: GOOD });
  assertAnswer(await world.run(["--stream"]), GOOD);
  assert.match(userOf(world.requests[1]), /not JSON/);
  assert.deepEqual(userOf(world.last).match(/^- at \S+/gm), ["- at /verdict:", "- at /lines/1:", "- at /:"]);
  assert.match(userOf(world.last), /"extra"/);
});

scenario("after two repairs the run exits 5 with nothing on stdout, and no memory", async (world) => {
  agentWith(world, SCHEMA, "memory.enabled = true");
  world.reply({ text: "{}" });
  assertFailure(await world.run(), 5, /required property "verdict"/);
  assert.deepEqual([world.requests.length, world.exists("data/axe/memory/a.md")], [3, false]);
});

scenario("an answer that the budget leaves unrepaired is not printed either", async (world) => {
  agentWith(world, SCHEMA, "budget.max_tokens = 1");
  world.reply({ text: "not JSON" });
  assertFailure(await world.run(), 4, /budget reached/);
  world.reply({ text: GOOD });
  const { code, stdout } = await world.run();
  assert.deepEqual([code, stdout], [4, GOOD]);
});

scenario("json_object takes any object, and nothing else", async (world) => {
  world.agent('params.response_format = "json_object"');
  world.reply({ text: "[1]" }, { text: '{"a":1}' });
  assertAnswer(await world.run(), '{"a":1}');
  world.reply({ text: '{"a":', finish: "length" });
  assertFailure(await world.run(), 5, /cut off/);
});

scenario("an answer nested too deeply to check is unusable, and no crash", async (world) => {
  agentWith(world, { type: "array", items: { $ref: "#" } });
  world.reply({ text: `${"[".repeat(50_000)}${"]".repeat(50_000)}` });
  assertFailure(await world.run(), 5, /unusable/);
});

scenario("a schema that is itself wrong exits 2 before any request", async (world) => {
  const wrong = [
    [{ properties: { a: { $ref: "other.json" } } }, /\$ref "other\.json" points to nothing/],
    [{ properties: { a: { type: "str" } } }, /"str" is not a type/],
    [{ pattern: "(" }, /not a usable JSON Schema/],
    [{ required: "a" }, /required must be a list/],
    [[], /s\.json is not a JSON Schema/],
  ];
  for (const [schema, message] of wrong) {
    agentWith(world, schema);
    assertFailure(await world.run(), 2, message);
  }
  assert.equal(world.requests.length, 0);
});
