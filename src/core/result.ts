import type { AxeError } from "./errors.ts";
import type { JsonObject } from "./json.ts";
import type { Budget } from "./ledger.ts";
import type { Message } from "./message.ts";
import type { Usage } from "./model.ts";
import type { Artifact } from "./run.ts";

/** How a run went. After a failure it holds the work done so far. */
export interface RunResult {
  readonly runId: string;
  readonly error: AxeError | undefined;
  /** The last reply's text. */
  readonly content: string;
  readonly model: string;
  readonly stopReason: string;
  readonly refused: boolean;
  /** The last reply hit the output limit. */
  readonly truncated: boolean;
  /** The whole conversation, from the history on. */
  readonly messages: readonly Message[];
  /** This agent's own. */
  readonly usage: Usage;
  readonly toolCalls: readonly ToolCallRecord[];
  /** These include sub-agents. */
  readonly totalUsage: Usage;
  readonly cost: number | undefined;
  readonly retries: number;
  readonly budget: Budget;
  readonly cacheStatus: string | undefined;
  readonly artifacts: readonly Artifact[];
  readonly durationMs: number;
}

export interface ToolCallRecord {
  readonly name: string;
  readonly input: JsonObject;
  readonly output: string;
  readonly isError: boolean;
  readonly turn: number;
  readonly durationMs: number;
}

/** Whether `content` is an answer to pass on. A run that reached its budget still gives what it has. */
export function hasAnswer({ error }: RunResult): boolean {
  return error === undefined || error.kind === "budget";
}
