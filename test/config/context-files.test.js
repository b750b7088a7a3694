import assert from "node:assert/strict";
import fs from "node:fs";
import { systemOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";

scenario("the system prompt is its parts in order, each file in a fence that it cannot close", async (world) => {
  world.write("config/axe/skills/s/SKILL.md", "Skill.");
  world.write("work/b.md", "```\ninner\n```\n");
  world.write("work/src/a.go", "\ufeffpackage a\r\n");
  world.agent('system_prompt = "First."\nskill = "s"\nfiles = ["**/*.go", "*.md", "src/*"]');
  await world.run();
  const files = "### b.md\n````md\n```\ninner\n```\n````\n\n### src/a.go\n```go\npackage a\n```";
  assert.equal(systemOf(world.last), `First.\n\n---\n\n## Skill\n\nSkill.\n\n---\n\n## Context Files\n\n${files}`);
});

scenario("globs skip binary files, .git and whatever leaves the workdir", async (world) => {
  for (const file of ["work/.env.example", "work/pages/[id].tsx", "work/.git/config", "outside/secret"]) {
    world.write(file, "text");
  }
  world.write("work/image.png", Buffer.from([1, 0, 2]));
  fs.symlinkSync(world.path("outside/secret"), world.path("work/link-out"));
  fs.symlinkSync(world.path("outside"), world.path("work/folder-out"));
  fs.symlinkSync(".env.example", world.path("work/link-in"));
  fs.symlinkSync("loop", world.path("work/loop"));
  world.agent('files = ["**", "pages/[id].tsx", "../outside/*", "folder-out/*"]');
  const { json, stderr } = await world.run(["--dry-run", "--json"]);
  assert.deepEqual(json.files, [".env.example", "link-in", "pages/[id].tsx"]);
  assert.equal(stderr.match(/matches no/g).length, 2, stderr);
});

scenario("a glob with no match says what to write instead", async (world) => {
  world.write("work/src/a.go", "text");
  world.agent('files = ["src/", "../*", "*.go"]');
  const [folder, outside, other] = (await world.run(["--dry-run"])).stderr.split("\n");
  assert.match(folder, /write "src\/\*\*"/);
  assert.match(outside, /outside the workdir/);
  assert.match(other, /Correct the glob/);
});

scenario("--workdir moves the globs", async (world) => {
  world.write("home/project/note.txt", "text");
  world.agent('workdir = "absent"\nfiles = ["*.txt"]');
  assert.deepEqual((await world.run(["--dry-run", "--json", "--workdir", "~/project"])).json.files, ["note.txt"]);
});
