import { type AxeError, exitCodeOf, type FailureKind } from "../core/errors.ts";
import type { RunResult } from "./types.ts";

/** Why an agent could not be loaded, or why its run failed. */
export class AgentError extends Error {
  override readonly name: string = "AgentError";
  /** The `error.kind` of `axe run --json`. */
  declare readonly kind: FailureKind;
  /** What `axe run` would exit with. */
  declare readonly exitCode: number;
  /** The work done so far, if the run had started. */
  declare readonly result?: RunResult;
}

export function toAgentError(error: AxeError, result?: RunResult): AgentError {
  const agentError = new AgentError(error.message, "cause" in error ? { cause: error.cause } : {});
  // Not enumerable, so that logging the error does not log the whole conversation.
  Object.defineProperty(agentError, "result", { value: result });
  return Object.assign(agentError, { kind: error.kind, exitCode: exitCodeOf(error) });
}
