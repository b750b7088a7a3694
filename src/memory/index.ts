import type { Agent } from "../core/agent.ts";
import { toAxeError } from "../core/errors.ts";
import type { Warn } from "../core/events.ts";
import type { Run } from "../core/run.ts";
import { encodeText } from "../core/text.ts";
import type { Host } from "../host/host.ts";
import { appendWhole, explain, isDenied, lockMemory, statMemory } from "./file.ts";
import { type Entry, formatEntry } from "./format.ts";
import { readTail } from "./tail.ts";

/** The newest entries, for the system prompt. It writes nothing, and a failure only warns. */
export function recall(host: Host, { id, memoryFile, spec }: Agent, warn: Warn): string {
  if (!memoryFile) return "";
  const { last_n, max_entries } = spec.memory;
  try {
    const { text, isFull } = readTail(host, memoryFile, last_n, max_entries);
    if (isFull) warn(`the memory of ${id} has reached max_entries (${max_entries}). Trim it with: axe gc ${id}`);
    return text;
  } catch (error) {
    warn(`running without the memory in ${memoryFile}: ${explain(error)}`);
    return "";
  }
}

/** Appends a successful run. A failure only warns. */
export async function remember({ host, agent, secrets, signal, warn }: Run, entry: Entry): Promise<void> {
  const file = agent.memoryFile;
  if (!file) return;
  let release: (() => void) | undefined;
  try {
    statMemory(host, file);
    release = await lockMemory(host, file, signal).catch((error: unknown) => {
      // A writable file in a folder that is not, such as one mounted alone. No gc can replace it there.
      if (isDenied(error) && host.fs.stat(file)) return undefined;
      throw error;
    });
    appendWhole(host, file, encodeText(formatEntry(host.now(), entry, secrets)), { mode: 0o600 });
  } catch (error) {
    if (signal.aborted && toAxeError(signal.reason).kind !== "timeout") throw error;
    warn(`this run was not added to the memory in ${file}: ${explain(error)}`);
  } finally {
    release?.();
  }
}
