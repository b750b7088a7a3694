import type { AgentSpec } from "../config/agent-schema.ts";
import { sleep } from "../core/abort.ts";
import type { Model, ModelCall } from "../core/model.ts";
import type { Run } from "../core/run.ts";
import { ProviderError, withoutRetryHint } from "./error.ts";

type Policy = AgentSpec["retry"];

export function withRetry(model: Model, run: Run): Model {
  const policy = run.agent.spec.retry;
  if (policy.max_retries === 0) return model;
  return async (request, outer) => {
    const { call, isFinal } = watchCall(outer);
    for (let attempt = 1; ; attempt++) {
      try {
        return await model(request, call);
      } catch (error) {
        if (!(error instanceof ProviderError && error.retryable) || attempt > policy.max_retries || isFinal())
          throw error;
        const delay = Math.max(error.retryAfterMs ?? 0, backoffMs(policy, attempt, Math.random()));
        // Waiting would only swap this error for a timeout, and leave a fallback model no time.
        if (run.host.now() + delay >= run.deadline) throw error;
        run.emit({ type: "retry", attempt, delay_ms: delay, reason: withoutRetryHint(error) });
        await sleep(delay, call.signal);
      }
    }
  };
}

/** The wait before retry number `attempt`, counted from 1. `chance` is in [0, 1). */
export function backoffMs(
  { backoff, initial_delay_ms, max_delay_ms }: Policy,
  attempt: number,
  chance: number,
): number {
  const growth = { fixed: 1, linear: attempt, exponential: 2 ** Math.min(attempt - 1, 40) * (1 + chance / 2) };
  return Math.round(Math.min(initial_delay_ms * growth[backoff], max_delay_ms || Infinity));
}

/** `isFinal` tells that a failed call must not be made again: its text was shown, or nobody waits for it. */
export function watchCall({ signal, onText }: ModelCall): { call: ModelCall; isFinal(): boolean } {
  let wasShown = false;
  const show = (text: string): void => {
    wasShown = true;
    onText?.(text);
  };
  return { call: { signal, onText: onText && show }, isFinal: () => wasShown || signal.aborted };
}
