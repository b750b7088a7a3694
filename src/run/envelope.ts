import { exitCodeOf, type FailureKind } from "../core/errors.ts";
import type { RunResult, ToolCallRecord } from "../core/result.ts";
import type { Artifact } from "../core/run.ts";
import { headBytes } from "../core/text.ts";

const MAX_OUTPUT_BYTES = 1024;

/** A run as `--json` prints it. Programs depend on these names. */
export interface Envelope {
  readonly content: string;
  readonly model: string;
  readonly stop_reason: string;
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly tool_calls: number;
  readonly duration_ms: number;
  readonly retry_attempts: number;
  readonly refused: boolean;
  readonly tool_call_details: readonly ToolCallDetail[];
  readonly budget_max_tokens?: number;
  readonly budget_used_tokens?: number;
  readonly budget_exceeded?: boolean;
  readonly cache_read_tokens?: number;
  readonly cache_write_tokens?: number;
  readonly cache_status?: string;
  readonly cost?: number;
  readonly artifacts?: readonly Artifact[];
  readonly run_id: string;
  readonly exit_code: number;
  readonly truncated: boolean;
  readonly total_input_tokens: number;
  readonly total_output_tokens: number;
  readonly error?: { readonly kind: FailureKind; readonly message: string };
}

export interface ToolCallDetail {
  readonly name: string;
  readonly input: Readonly<Record<string, string>>;
  readonly output: string;
  readonly is_error: boolean;
  readonly turn: number;
  readonly duration_ms: number;
}

export function toEnvelope(result: RunResult): Envelope {
  const { usage, totalUsage, budget, error } = result;
  const used = totalUsage.input + totalUsage.output;
  return {
    content: result.content,
    model: result.model,
    stop_reason: result.stopReason,
    input_tokens: usage.input,
    output_tokens: usage.output,
    tool_calls: result.toolCalls.length,
    duration_ms: result.durationMs,
    retry_attempts: result.retries,
    refused: result.refused,
    tool_call_details: result.toolCalls.map(toDetail),
    ...(budget.maxTokens > 0 && {
      budget_max_tokens: budget.maxTokens,
      budget_used_tokens: used,
      budget_exceeded: used >= budget.maxTokens,
    }),
    ...(usage.cacheRead > 0 && { cache_read_tokens: usage.cacheRead }),
    ...(usage.cacheWrite > 0 && { cache_write_tokens: usage.cacheWrite }),
    ...(result.cacheStatus && { cache_status: result.cacheStatus }),
    ...(result.cost !== undefined && { cost: result.cost }),
    ...(result.artifacts.length > 0 && { artifacts: result.artifacts }),
    run_id: result.runId,
    exit_code: exitCodeOf(error),
    truncated: result.truncated,
    total_input_tokens: totalUsage.input,
    total_output_tokens: totalUsage.output,
    ...(error && { error: { kind: error.kind, message: error.message } }),
  };
}

function toDetail({ name, input, output, isError, turn, durationMs }: ToolCallRecord): ToolCallDetail {
  const head = headBytes(output, MAX_OUTPUT_BYTES);
  const values = Object.entries(input).map(([key, value]) => [
    key,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  return {
    name,
    input: Object.fromEntries(values),
    output: head.length < output.length ? `${head}... (truncated)` : output,
    is_error: isError,
    turn,
    duration_ms: durationMs,
  };
}
