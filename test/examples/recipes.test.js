import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { failure } from "../support/mock-provider.js";
import { say } from "../support/wires.js";
import { needs, onPath, ROOT, scenario } from "../support/world.js";

const RECIPES = path.join(ROOT, "examples/recipes");
const recipe = (name) => fs.readFileSync(path.join(RECIPES, name), "utf8");

async function sh(world, script, code = 0) {
  const run = await world.sh(`set -eo pipefail\n${script}`);
  assert.equal(run.code, code, run.stderr);
  return run;
}

/** Installs an example as examples/README.md says, beside a repository with one staged file. */
function setUp(world, example) {
  world.write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[core]\neditor = true\n");
  const install = /```sh\n(axe config init\n.*?)```/s.exec(recipe("../README.md"))[1];
  const copies = install.replaceAll("code-reviewer", example).replace(/^(?!cp|axe config).*\n/gm, "");
  return sh(world, `(cd '${ROOT}'\n${copies})\ngit init -q -b main; echo one >file; git add file`);
}

scenario("the git hook drafts a message, and stays out of the way otherwise", async (world) => {
  await setUp(world, "commit-msg");
  await sh(world, `cp '${RECIPES}/prepare-commit-msg' .git/hooks/`);
  world.agent('system_prompt = "from the branch"', { name: "commit-msg", folder: "work/axe/agents" });
  const message = "Add $(touch ran) %s\n\nIt was `missing`.";
  world.reply(say({ text: message }));
  assert.equal((await sh(world, "git commit -q; git log --format=%B")).stdout.trim(), message);
  assert.match(world.last.raw, /You write the commit message.*\+one/);

  await sh(world, "echo two >file; git commit -qam mine");
  assert.equal(world.requests.length, 1);

  world.reply(failure(401));
  const { stdout, stderr } = await sh(
    world,
    "echo 3 >file; GIT_EDITOR='echo typed >' git commit -qa; git log --format=%s",
  );
  assert.match(stdout, /^typed\nmine\n/);
  assert.match(stderr, /No draft this time/);
});

scenario("the cron line writes a digest in silence, and none when the run fails", async (world) => {
  await setUp(world, "summarizer");
  await sh(
    world,
    `git commit -qm 'Fix the leak'; ln -s "$PWD" ~/project; mkdir ~/bin; cp '${RECIPES}/daily-digest' ~/bin`,
  );
  const [, command] = /^0 7 \* \* \* (.*)/m.exec(recipe("crontab"));
  world.reply(failure(401));
  assert.match((await sh(world, command, 3)).stderr, /401/);
  assert.ok(!world.exists("home/digests"));

  world.reply(say({ text: "A leak was fixed." }));
  const { stdout, stderr } = await sh(world, command);
  assert.equal(stdout + stderr, "");
  assert.match(world.last.raw, /Test: Fix the leak/);
  assert.equal((await sh(world, "cat ~/digests/????-??-??.md")).stdout, "A leak was fixed.\n");
});

scenario("the workflow's review step puts the answer in the summary as plain text", async (world) => {
  const step = recipe("review.yml").split("run: |\n").at(-1).replace("node dist/bundle/cli.cjs", "axe");
  Object.assign(world.env, { RUNNER_TEMP: world.cwd, GITHUB_STEP_SUMMARY: world.path("summary.md") });
  world.write("work/pr.diff", "+a change");
  world.reply(say({ text: "::error::forged\n![image](link)\n" }));
  assert.equal((await sh(world, `cd '${ROOT}'\n${step}`)).stdout, "");
  assert.equal(world.read("summary.md"), "    ::error::forged\n    ![image](link)\n");
  world.reply(failure(401));
  await sh(world, `cd '${ROOT}'\n${step}`, 3);
});

for (const [linter, ...files] of [
  ["actionlint", "review.yml"],
  ["shellcheck", "daily-digest", "prepare-commit-msg"],
]) {
  scenario(`${linter} finds nothing in the recipes`, needs(linter, onPath(linter)), async (world) => {
    const { code, stdout, stderr } = await world.spawn([linter, ...files], { cwd: RECIPES });
    assert.equal(code, 0, stdout + stderr);
  });
}
