import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { systemOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";

async function promptOf(world, flags, options) {
  assertAnswer(await world.run(flags, options), "ok");
  return systemOf(world.last);
}

scenario("an agent is found in --agents-dir, then the project, then the config folder", async (world) => {
  for (const folder of ["work/chosen", "work/axe/agents", "config/axe/agents"]) {
    world.agent(`system_prompt = "${folder}"`, { folder });
  }
  assert.equal(await promptOf(world, ["--agents-dir", "chosen"]), "work/chosen");
  assert.equal(await promptOf(world, []), "work/axe/agents");
  assert.equal(await promptOf(world, ["--no-local"]), "config/axe/agents");
  assert.equal(await promptOf(world, [], { env: { AXE_NO_LOCAL: "1" } }), "config/axe/agents");
});

scenario("a wrong name is exit 2, with the nearest one", async (world) => {
  world.agent("", { name: "reviewer" });
  assertFailure(await world.axe(["run", "reveiwer"]), 2, /not found in .*"reviewer"/);
  assertFailure(await world.axe(["run", "../agents/reviewer"]), 2, /not an agent's name/);
  assertAnswer(await world.axe(["run", "Reviewer"]), "ok");
});

scenario("a pipe in an agent folder is passed over, and a broken link is named", async (world) => {
  const folder = path.dirname(world.write("config/axe/agents/a.toml", 'name = "a"\nmodel = "openai/m"'));
  execFileSync("mkfifo", [`${folder}/pipe.toml`]);
  assertAnswer(await world.axe(["agents", "list"]), "a\n");
  fs.symlinkSync("moved.toml", `${folder}/linked.toml`);
  assertFailure(await world.axe(["run", "linked"]), 2, /linked\.toml is a link that leads to no file/);
});

scenario("an agent file with a #! line is a program", async (world) => {
  world.write("work/tool.toml", '#!/usr/bin/env -S axe run\nname = "tool"\nmodel = "openai/m"\n', 0o755);
  assertAnswer(await world.sh("echo hello | ./tool.toml"), "ok");
});

scenario("a skill is found by name, path or folder, and beside a project's agents", async (world) => {
  const file = world.write("config/axe/skills/s/SKILL.md", "\ufeff---\r\nname: s\r\n---\r\nGlobal.\r\n");
  for (const skill of ["s", "skills/s/SKILL.md", "s/SKILL.md", "skills/s", file, "$XDG_CONFIG_HOME/axe/skills/s"]) {
    world.agent(`skill = "${skill}"`);
    assert.equal(await promptOf(world), "## Skill\n\n---\nname: s\n---\nGlobal.", skill);
  }
  world.write("work/axe/skills/s/skill.md", "Local.");
  world.agent('skill = "s"', { folder: "work/axe/agents" });
  assert.equal(await promptOf(world), "## Skill\n\nLocal.");
});

scenario("--skill takes a path from the current folder, and the file's skill is never opened", async (world) => {
  world.agent('skill = "absent"');
  world.write("work/other.md", "Other.");
  assert.equal(await promptOf(world, ["--skill", "other.md"]), "## Skill\n\nOther.");
});
