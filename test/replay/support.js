import assert from "node:assert/strict";
import { systemOf, toolResultsOf } from "../support/mock-provider.js";

/** `world.assertNoStoredCanary` looks in any file with this word in its name. */
export const FILE = "recording.json";

export async function record(world, flags = [], options = {}) {
  const run = await world.run(["--record", FILE, ...flags], options);
  assert.equal(run.code, options.code ?? 0, run.stderr);
  return run;
}

/** Replays with every key unset, and checks that the provider heard nothing. */
export async function replay(world, flags = [], options = {}) {
  const before = world.requests.length;
  const run = await world.run(["--replay", FILE, ...flags], { ...options, env: { ...noKeys(world), ...options.env } });
  assert.equal(world.requests.length, before);
  return run;
}

export function noKeys(world) {
  return Object.fromEntries(Object.keys(world.env).flatMap((name) => (name.endsWith("_KEY") ? [[name, ""]] : [])));
}

/** Answers each agent, told apart by its system prompt, with `[before its tool results, after them]`. */
export function scriptAgents(world, replies) {
  world.script = async (request) => {
    const own = replies[systemOf(request).split("\n")[0]];
    const reply = toolResultsOf(request).length > 0 ? own.at(-1) : own[0];
    return reply.when ? reply.when(request) : reply;
  };
}

/** An envelope without what no two runs share. */
export function lasting({ run_id, duration_ms, tool_call_details, ...rest }) {
  return { ...rest, tool_call_details: tool_call_details.map(({ duration_ms, ...call }) => call) };
}
