import { AxeError } from "../core/errors.ts";
import { type Ledger, NO_BUDGET } from "../core/ledger.ts";
import { NO_USAGE } from "../core/model.ts";
import { isRefusal } from "../core/refusal.ts";
import type { RunResult } from "../core/result.ts";
import type { Artifact, Runtime } from "../core/run.ts";
import type { Transcript } from "../core/transcript.ts";

/** A run that failed before it began has only the first two. */
interface Outcome {
  readonly error: AxeError | undefined;
  readonly started: number;
  readonly transcript?: Transcript;
  readonly ledger?: Ledger;
  readonly retries?: number;
  readonly artifacts?: readonly Artifact[];
}

export function summarize({ host, secrets }: Pick<Runtime, "host" | "secrets">, outcome: Outcome): RunResult {
  const { error, started, transcript, ledger } = outcome;
  const reply = transcript?.lastReply;
  return {
    runId: newRunId(started, host.pid),
    error: error && new AxeError(error.kind, secrets.redact(error.message)),
    content: reply?.message.text ?? "",
    model: reply?.model ?? "",
    stopReason: reply?.stopReason ?? "",
    refused: reply !== undefined && isRefusal(reply),
    truncated: reply?.stop === "length",
    messages: transcript?.messages ?? [],
    usage: transcript?.usage ?? NO_USAGE,
    toolCalls: transcript?.toolCalls.map((call) => ({ ...call, input: secrets.redactDeep(call.input) })) ?? [],
    totalUsage: ledger?.usage ?? NO_USAGE,
    cost: ledger?.cost,
    retries: outcome.retries ?? 0,
    budget: ledger?.budget ?? NO_BUDGET,
    cacheStatus: reply?.cacheStatus,
    artifacts: outcome.artifacts ?? [],
    durationMs: host.now() - started,
  };
}

/** Sorts by start time. It needs no strong randomness, whose module would cost Node 4 ms. */
function newRunId(started: number, pid: number): string {
  const noise = (Math.floor(Math.random() * 36 ** 8) + pid) % 36 ** 8;
  return `${started.toString(36)}-${noise.toString(36).padStart(8, "0")}`;
}
