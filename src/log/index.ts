import { dataFolder } from "../config/folders.ts";
import type { Agent } from "../core/agent.ts";
import { exitCodeOf } from "../core/errors.ts";
import { MIB } from "../core/limits.ts";
import type { RunResult } from "../core/result.ts";
import type { Runtime } from "../core/run.ts";
import type { Host } from "../host/host.ts";

export const LOG_VERSION = 1;
const CURRENT = "current.jsonl";
/** The current file is set aside at this size, and the oldest go once those set aside pass the total. */
const FILE_BYTES = 4 * MIB;
const TOTAL_BYTES = 28 * MIB;

/** One line of the run log. It holds no prompt and no answer. */
export interface LogEntry {
  readonly version: typeof LOG_VERSION;
  readonly id: string;
  /** When the run started, in ISO 8601. */
  readonly time: string;
  readonly agent: string;
  readonly model: string;
  /** The provider's name for the model that replied last, which shows a fallback. */
  readonly replied_as?: string;
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly cost?: number;
  readonly duration_ms: number;
  readonly exit_code: number;
}

/** Appends a run's line. It never fails: a full or read-only disk must not cost the answer. */
export function logRun({ host, settings }: Runtime, agent: Agent, result: RunResult): void {
  if (!settings.log.enabled) return;
  const entry: LogEntry = {
    version: LOG_VERSION,
    id: result.runId,
    time: new Date(host.now() - result.durationMs).toISOString(),
    agent: agent.id,
    model: agent.spec.model,
    replied_as: result.model.slice(0, 200) || undefined,
    input_tokens: result.totalUsage.input,
    output_tokens: result.totalUsage.output,
    cost: result.cost,
    duration_ms: result.durationMs,
    exit_code: exitCodeOf(result.error),
  };
  try {
    append(host, entry);
  } catch {}
}

export function logFolder(host: Host): string {
  return host.path.join(dataFolder(host), "runs");
}

/** Oldest first: a file that is set aside is named for the time, which sorts before `current`. */
export function logFiles(host: Host): string[] {
  const folder = logFolder(host);
  const names = host.fs.stat(folder) ? host.fs.list(folder).map(({ name }) => name) : [];
  const logs = names.filter((name) => name === CURRENT || /^\d+-[\w-]+\.jsonl$/.test(name));
  return logs.sort().map((name) => host.path.join(folder, name));
}

function append(host: Host, entry: LogEntry): void {
  const folder = logFolder(host);
  const file = host.path.join(folder, CURRENT);
  const size = host.fs.stat(file)?.size;
  if (size === undefined) host.fs.makeFolder(folder);
  host.fs.append(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  if (size === undefined || size < FILE_BYTES) return;

  // The name is this run's alone, so two runs that both find the file full overwrite nothing.
  host.fs.rename(file, host.path.join(folder, `${host.now()}-${entry.id}.jsonl`));
  let total = 0;
  for (const older of logFiles(host).reverse()) {
    total += host.fs.stat(older)?.size ?? 0;
    if (total > TOTAL_BYTES) host.fs.remove(older);
  }
}
