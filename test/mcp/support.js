import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { stringify } from "smol-toml";
import { eventually, ROOT } from "../support/world.js";

/** The program of one of the official packages. */
export const official = (name) => path.join(ROOT, "node_modules/@modelcontextprotocol", name, "dist/index.js");

/** Writes agent `a` with these `[[mcp_servers]]`, named `s` unless they say otherwise. */
export function agentWith(world, servers, toml = "") {
  const mcp_servers = [servers].flat().map((server) => ({ name: "s", ...server }));
  return world.agent(`${toml}\n${stringify({ mcp_servers })}`);
}

export const stdio = (command, ...args) => ({ transport: "stdio", command, args });

/** A stdio server whose behaviour is the function `script`, which runs in its process. See scripted-server.js. */
export function scripted(script) {
  return stdio(process.execPath, path.join(ROOT, "test/mcp/scripted-server.js"), String(script));
}

/** Runs agent `a`, expects it to fail with this code before any model call, and gives its stderr. */
export async function failureOf(world, expected, flags = [], options = {}) {
  const { code, stdout, stderr } = await world.run(flags, options);
  assert.deepEqual([code, stdout, world.requests.length], [expected, "", 0], stderr);
  return stderr;
}

/** Waits until each process whose id a server wrote to work/pids is gone. */
export async function assertAllGone(world, count) {
  const pids = world.read("work/pids").trim().split("\n");
  assert.equal(pids.length, count);
  await eventually(() => !pids.some(isRunning), `the end of processes ${pids}`);
}

function isRunning(pid) {
  try {
    // In a container with no init, an orphan that has died stays as a zombie.
    return !execFileSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).trim().startsWith("Z");
  } catch (error) {
    if (error.status === 1) return false;
    throw error;
  }
}
