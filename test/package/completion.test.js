import assert from "node:assert/strict";
import { scenario } from "../support/world.js";
import { SHELLS } from "./shells.js";

const ODD_NAME = "odd $(touch ran) 'name'";

/** What is typed before Tab, and the last word afterwards. */
const CASES = [
  ["axe age", "agents"],
  ["axe agents sho", "show"],
  ["axe help agents ed", "edit"],
  ["axe completion po", "powershell"],
  ["axe run rev", "reviewer"],
  ["axe run reviewer --dry", "--dry-run"],
  ["axe run -p 'two words' --var a=b --model ollama/qwen:7b loc", "local"],
  ["axe run --agents-dir ~/mine els", "elsewhere"],
  ["axe --agents-dir=../home/mine run els", "elsewhere"],
  ["axe run team:w", "team:writer"],
  ["axe run od", ODD_NAME],
  ["axe run reviewer --skill ./SK", "./SKILL.md"],
  ["axe run ./tri", "./triage.toml"],
];

function addAgents(world) {
  for (const name of ["reviewer", "team:writer", ODD_NAME, "line\nbreak"]) world.agent("", { name });
  world.agent("", { name: "local", folder: "work/axe/agents" });
  world.agent("", { name: "elsewhere", folder: "home/mine" });
}

for (const { name, options, complete } of SHELLS) {
  scenario(`Tab completes commands, flags, agents and files in ${name}`, options, async (world) => {
    addAgents(world);
    // A folder with a command's name must not give the command a slash.
    for (const file of ["SKILL.md", "triage.toml", "agents/note"]) world.write(`work/${file}`, "");
    const lines = CASES.map(([line]) => line);
    const completed = await complete(world, lines);
    assert.deepEqual(
      completed.map((words, at) => [lines[at], words.at(-1)]),
      CASES,
    );
    assert.ok(!world.exists("work/ran"), "an agent's name was run as a command");
  });
}

async function offered(world, ...words) {
  const { code, stdout, stderr } = await world.axe(["completion", "bash", ...words.map((word) => `--word=${word}`)]);
  assert.equal(code, 0, stderr);
  return stdout.match(/^[^\t\n]+(?=\t.)/gm) ?? [];
}

scenario("completion offers every command and flag that help shows", async (world) => {
  const { stdout: overview } = await world.axe(["help"]);
  const commands = /Commands:\n(.*?)\n\n/s.exec(overview)[1].match(/(?<=^ {2})\S+/gm);
  assert.deepEqual(await offered(world, ""), [...new Set(commands)]);
  const { stdout: help } = await world.axe(["help", "run"]);
  assert.deepEqual(await offered(world, "run", "-"), help.match(/(?<=^ {2}(-\w,| {3}) )--\S+/gm));
});

scenario("agent names are offered where an agent is wanted, and only there", async (world) => {
  addAgents(world);
  const global = [ODD_NAME, "reviewer", "team:writer"];
  assert.deepEqual(await offered(world, "run", ""), ["local", ...global]);
  assert.deepEqual(await offered(world, "gc", "--no-local", ""), global);
  assert.deepEqual(await offered(world, "mcp", "serve", "local", ""), global);
  assert.deepEqual(await offered(world, "run", "local", ""), []);
  assert.deepEqual(await offered(world, "run", "-p", ""), []);
  assert.deepEqual(await offered(world, "agents", "init", ""), []);
});

scenario("an unknown shell is refused with the known ones", async (world) => {
  const { code, stdout, stderr } = await world.axe(["completion", "csh"]);
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
  assert.match(stderr, /"csh".*bash, zsh, fish, powershell/);
});
