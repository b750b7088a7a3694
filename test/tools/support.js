import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { toolResultsOf } from "../support/mock-provider.js";
import { needs, onPath } from "../support/world.js";

export const FILE_TOOLS = 'tools = ["list_directory", "read_file", "write_file", "edit_file"]';
export const ALL_TOOLS = FILE_TOOLS.replace("]", ', "run_command"]');
export const BUBBLEWRAP = needs("bubblewrap", onPath("bwrap"));

export const command = (line) => ["run_command", { command: line }];

/** Writes agent `a`, with every local tool. `shell` goes into its [shell] table, and `top` before it. */
export function shellAgent(world, { sandbox = "required", shell = "", top = "" } = {}) {
  return world.agent(`${ALL_TOOLS}\n${top}\n[shell]\nsandbox = "${sandbox}"\n${shell}`);
}

/** Has agent `a` run each line in a turn of its own, and gives what the model got back. */
export function runCommands(world, ...lines) {
  return world.useTools(...lines.map(command));
}

/** Like `useTools`, but with flags, and it gives the whole run with its `results`. An array of calls is one turn. */
export async function runTurns(world, turns, flags = [], options = {}) {
  world.reply(...turns.map((calls) => ({ calls })), { text: "done" });
  const run = await world.run(flags, options);
  assert.equal(run.code, 0, run.stderr);
  return Object.assign(run, { results: toolResultsOf(world.last) });
}

/** A `sleep` that can be told from every other process, in a sandbox or not. */
export function sleeper() {
  const line = `sleep 100.${randomInt(1e9, 2e9)}`;
  const processes = () => execFileSync("ps", ["-axww", "-o", "args="], { encoding: "utf8", maxBuffer: 1e8 });
  return { line, isRunning: () => processes().split("\n").includes(line) };
}

export function git(world, folder, ...args) {
  return execFileSync("git", args, { cwd: world.path(folder), env: world.env, encoding: "utf8", stdio: "pipe" });
}

/** A repository with one commit. */
export function makeRepository(world, folder) {
  world.write("home/.gitconfig", "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n");
  world.write(`${folder}/first`, "1\n");
  for (const args of [["init"], ["add", "."], ["commit", "-m", "first"]]) git(world, folder, ...args);
}

/** Every name under a folder, with a file's text or a link's target. It follows no link. */
export function snapshot(folder) {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const full = path.join(folder, entry.name);
    if (entry.isDirectory()) return [entry.name, snapshot(full)];
    return [entry.name, entry.isSymbolicLink() ? `-> ${fs.readlinkSync(full)}` : fs.readFileSync(full, "utf8")];
  });
  return Object.fromEntries(entries);
}
