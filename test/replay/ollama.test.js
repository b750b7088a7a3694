import assert from "node:assert/strict";
import fs from "node:fs";
import { HELLO, MODEL, NEEDS_OLLAMA, startOllama } from "../real-ollama/server.js";
import { scenario } from "../support/world.js";

const DELEGATE = '{"name":"call_agent","arguments":{"agent":"greeter","task":"Greet."}}';

scenario("a recording from a real Ollama replays elsewhere, until the skill changes", NEEDS_OLLAMA, async (world) => {
  const agents = { folder: "first/axe/agents", model: `ollama/${MODEL}` };
  const tests = `[[tests]]\nname = "reads"\nexpect = { contains = "answered", tools_called = ["read_file", "call_agent"] }`;
  world.agent(`skill = "s"\ntools = ["read_file"]\nsub_agents = ["greeter"]\n${tests}`, agents);
  world.agent("", { ...agents, name: "greeter" });
  world.write("first/axe/skills/s/SKILL.md", "# Reading\n\nRead the note carefully.\n");
  world.write("first/note.txt", "milk");

  const ollama = await startOllama({ alsoCalls: [DELEGATE] });
  const live = { cwd: world.path("first"), env: { AXE_OLLAMA_BASE_URL: ollama.url } };
  const recorded = await world.axe(["test", "--record"], live).finally(ollama.stop);
  assert.equal(recorded.code, 0, recorded.stdout + recorded.stderr);

  fs.renameSync(world.path("first"), world.path("second"));
  fs.rmSync(world.path("second/note.txt"));
  world.env = { PATH: process.env.PATH, HOME: world.path("another-home"), AXE_OLLAMA_BASE_URL: world.url };
  const elsewhere = { cwd: world.path("second") };
  assert.equal((await world.axe(["test"], elsewhere)).stdout, "ok    a: reads\n\n1 passed, 0 failed\n");
  const file = "axe/agents/recordings/a/reads.json";
  const { json } = await world.axe(["run", "a", "--replay", file, "--json"], elsewhere);
  assert.deepEqual(
    [...json.tool_call_details.map(({ output }) => output), json.content],
    ["1: milk", HELLO, "The tool answered."],
  );

  world.write("second/axe/skills/s/SKILL.md", "# Reading\n\nRead the note quickly.\n");
  const { code, stdout } = await world.axe(["test"], elsewhere);
  assert.equal(code, 1);
  assert.match(stdout, /- Read the note carefully\.\n +\+ Read the note quickly\.\n/);
  assert.equal(world.requests.length, 0);
  assert.ok(!world.exists("another-home"));
});
