import { AxeError } from "../core/errors.ts";
import type { Warn } from "../core/events.ts";
import type { Model } from "../core/model.ts";
import { isOutage, withoutRetryHint } from "./error.ts";
import { watchCall } from "./retry.ts";

/** Moves to the next model when a provider fails, and stays there, so that a dead one costs time only once. */
export function withFallback(candidates: { id: string; model: Model }[], warn: Warn): Model {
  let current = 0;
  return async (request, outer) => {
    const { call, isFinal } = watchCall(outer);
    for (let index = current; ; index++) {
      const [candidate, next] = candidates.slice(index);
      if (!candidate) throw new AxeError("internal", "there is no model to call");
      try {
        return await candidate.model(request, call);
      } catch (error) {
        if (!next || !isOutage(error) || isFinal()) throw error;
        warn(`${candidate.id} failed, so ${next.id} takes over: ${withoutRetryHint(error)}`);
        current = Math.max(current, index + 1);
      }
    }
  };
}
