import type { Agent } from "../core/agent.ts";
import type { Warn } from "../core/events.ts";
import type { Run } from "../core/run.ts";
import type { Host } from "../host/host.ts";

/** The newest entries, for the system prompt. It writes nothing, and a failure only warns. */
export function recall(_host: Host, _agent: Agent, _warn: Warn): string {
  throw new Error("memory is not built yet");
}

/** Appends a successful run. A failure only warns. */
export async function remember(_run: Run, _entry: { task: string; result: string }): Promise<void> {
  throw new Error("memory is not built yet");
}
