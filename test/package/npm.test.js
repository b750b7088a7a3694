import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { toolResultsOf } from "../support/mock-provider.js";
import { needs, onPath, scenario } from "../support/world.js";
import { copySource, npm, projectWithPackage } from "./pack.js";

const SLOW = { timeout: 540_000 };
const WITH_GIT = { ...SLOW, ...needs("git", onPath("git")) };

/** The tool is in a chunk of its own, so this also shows that the chunks came along. */
async function assertRunsAgent(world, program) {
  world.agent('tools = ["read_file"]');
  world.write("work/note.txt", "from the note");
  world.reply({ calls: [["read_file", { path: "note.txt" }]] }, { text: "installed" });
  const { code, stdout, stderr } = await world.spawn([program, "run", "a"], { stdin: "hello" });
  assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: "installed", stderr: "" });
  assert.match(toolResultsOf(world.last).join(), /from the note/);
}

scenario("the tarball installs in a project, brings no other package, and runs an agent", SLOW, async (world) => {
  const modules = path.join(await projectWithPackage(world), "node_modules");
  await assertRunsAgent(world, path.join(modules, ".bin/axe"));

  const visible = fs.readdirSync(modules).filter((name) => !name.startsWith("."));
  assert.deepEqual(visible, ["axe-agents"]);
  const has = (file) => fs.existsSync(path.join(modules, "axe-agents", file));
  assert.deepEqual(["LICENSE", "dist/bundle/THIRD-PARTY-NOTICES.txt", "src", "test"].map(has), [
    true,
    true,
    false,
    false,
  ]);
});

async function gitUrl(world) {
  const source = copySource(world);
  const commit = "git init -q && git add . && git -c user.name=axe -c user.email=axe@example.com commit -qm source";
  assert.equal((await world.sh(commit, { cwd: source })).code, 0);
  return `git+${pathToFileURL(source)}`;
}

scenario("a git URL installs in a project and runs an agent", WITH_GIT, async (world) => {
  const project = path.dirname(world.write("project/package.json", "{}"));
  await npm(world, ["install", await gitUrl(world)], project);
  await assertRunsAgent(world, path.join(project, "node_modules/.bin/axe"));
});

scenario("a git URL installs globally with --install-links, and asks for that flag", WITH_GIT, async (world) => {
  const install = ["install", "--global", "--prefix", world.path("prefix"), await gitUrl(world)];
  await assert.rejects(npm(world, install, world.cwd), /without --install-links/);
  await npm(world, [...install, "--install-links"], world.cwd);
  fs.rmSync(world.path("source"), { recursive: true });
  await assertRunsAgent(world, world.path("prefix/bin/axe"));
});
