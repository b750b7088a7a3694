import assert from "node:assert/strict";
import { assertFailure } from "../support/assertions.js";
import { toolResultsOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";

const WRITES = ["write_file", { path: "made.txt", content: "x" }];

scenario("a tool that is not listed, or a call that is malformed, is an error result", async (world) => {
  world.agent('tools = ["read_file"]');
  const [unlisted, malformed] = await world.useTools(WRITES, ["read_file", '{"path": ']);
  assert.match(unlisted, /no tool named "write_file"\. Available: read_file/);
  assert.match(malformed, /not a valid JSON object/);
  assert.ok(!world.exists("work/made.txt"));
});

scenario("a call in a reply that was cut off is not run", async (world) => {
  world.agent('tools = ["write_file"]');
  world.reply({ calls: [WRITES], finish: "length" }, { text: "done" });
  await world.run();
  assert.match(toolResultsOf(world.last)[0], /not run: the output limit/);
  assert.ok(!world.exists("work/made.txt"));
});

scenario("the turn limit is exit 1, at 50 unless the file or the flag says otherwise", async (world) => {
  world.reply({ calls: [["list_directory", { path: "." }]] });
  for (const [toml, flags, turns] of [
    ["", [], 50],
    ["max_turns = 3", [], 3],
    ["max_turns = 3", ["--max-turns", "2"], 2],
  ]) {
    world.requests.length = 0;
    world.agent(`tools = ["list_directory"]\n${toml}`);
    assertFailure(await world.run(flags), 1, new RegExp(`after ${turns} turns`));
    assert.equal(world.requests.length, turns);
  }
});

scenario("at the token budget nothing more starts, the answer is printed and no memory is kept", async (world) => {
  world.agent('tools = ["write_file"]\n[budget]\nmax_tokens = 15\n[memory]\nenabled = true');
  world.reply({ text: "so far", calls: [WRITES], usage: [10, 5] });
  const { code, stdout, stderr } = await world.run();
  assert.deepEqual([code, stdout, world.requests.length], [4, "so far", 1]);
  assert.match(stderr, /used 15 of 15 tokens/);
  assert.ok(!world.exists("work/made.txt") && !world.exists("data/axe/memory/a.md"));

  world.reply({ text: "done", usage: [10, 5] });
  const { json } = await world.run(["--json", "--max-tokens", "16"]);
  assert.deepEqual([json.budget_max_tokens, json.budget_used_tokens, json.budget_exceeded], [16, 15, false]);
});
