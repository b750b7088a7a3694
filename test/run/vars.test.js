import assert from "node:assert/strict";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { systemOf, userOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";

const VARS = '[vars]\ntone = "dry"\nticket = { required = true }';

scenario("declared variables are filled once, and never in stdin or files", async (world) => {
  world.write("config/axe/skills/s/SKILL.md", "Skill {{ tone }}");
  world.write("work/f.txt", "File {{tone}}");
  world.agent(`system_prompt = "{{tone}} {{ticket}} {{other}}"\nskill = "s"\nfiles = ["f.txt"]\n${VARS}`);
  const flags = ["--var", "ticket={{tone}}=$&", "-p", "Prompt {{tone}}", "--stdin", "--attach", "f.txt"];
  assertAnswer(await world.run(flags, { stdin: "Piped {{tone}}" }), "ok");
  assert.match(systemOf(world.last), /^dry \{\{tone\}\}=\$& \{\{other\}\}\n.*Skill dry.*File \{\{tone\}\}/s);
  assert.match(userOf(world.last), /^Prompt dry\n\nPiped \{\{tone\}\}.*File \{\{tone\}\}/s);
});

scenario("a missing, undeclared or malformed variable stops the run before stdin is read", async (world) => {
  world.agent(VARS);
  const run = (...flags) => world.run(flags, { stdin: null });
  assertFailure(await run(), 1, /a\.toml requires the variable "ticket".*--var ticket=/);
  assertFailure(await run("--var", "tikcet=1"), 1, /a\.toml declares no variable "tikcet".*"ticket"/);
  assertFailure(await run("--var", "ticket"), 1, /NAME=VALUE/);
});

scenario("a variable reaches each sub-agent that declares it", async (world) => {
  world.agent('sub_agents = ["child"]');
  world.agent(`system_prompt = "{{ticket}} {{tone}}"\n${VARS}`, { name: "child" });
  world.reply({ calls: [["call_agent", { agent: "child", task: "t" }]] }, { text: "ok" });
  assertAnswer(await world.run(["--var", "ticket=T-1"]), "ok");
  assert.equal(systemOf(world.requests[1]), "T-1 dry");
});
