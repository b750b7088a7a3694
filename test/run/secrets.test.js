// The World also fails any test whose output or stored files hold a key. These put the key in harm's way.
import assert from "node:assert/strict";
import { assertAnswer } from "../support/assertions.js";
import { chatEvent, failure, toolResultsOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";

scenario("a key that a tool reads reaches neither the model nor any output", async (world) => {
  world.agent('tools = ["read_file"]');
  world.write("work/.env", `KEY=${world.env.ANTHROPIC_API_KEY}`);
  world.reply({ calls: [["read_file", { path: ".env" }]] }, { text: "ok" });
  assert.equal((await world.run(["--events", "--verbose", "--session", "s"])).code, 0);
  assert.match(toolResultsOf(world.last)[0], /KEY=\[redacted\]/);
});

scenario("a key in the input is kept out of the dry run, memory and the session", async (world) => {
  world.agent("memory.enabled = true");
  const stdin = `Is ${world.env.OPENAI_API_KEY} valid?`;
  assert.match((await world.run(["--dry-run"], { stdin })).stdout, /Is \[redacted\] valid/);
  assertAnswer(await world.run(["--session", "s"], { stdin }), "ok");
  for (const file of ["memory/a.md", "sessions/a/s.jsonl"])
    assert.match(world.read(`data/axe/${file}`), /\[redacted\]/);
});

scenario("a key that the provider sends back is masked, even when it streams letter by letter", async (world) => {
  world.agent();
  const key = world.env.OPENAI_API_KEY;
  const body = `${[...`a ${key} sk-`].map((content) => chatEvent({ content })).join("")}${chatEvent({}, "stop")}`;
  world.reply({ headers: { "content-type": "text/event-stream" }, body: `${body}data: [DONE]\n\n` });
  assertAnswer(await world.run(["--stream"]), "a [redacted] sk-");
  world.reply(failure(401, `Incorrect key ${key}`));
  assert.match((await world.run(["--json"])).json.error.message, /Incorrect key \[redacted\]/);
});
