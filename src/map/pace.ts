import { sleep } from "../core/abort.ts";
import type { Agent } from "../core/agent.ts";
import type { Model } from "../core/model.ts";
import type { Run } from "../core/run.ts";
import type { Host } from "../host/host.ts";
import { ProviderError } from "../providers/error.ts";
import { backoffMs } from "../providers/retry.ts";
import type { AttemptWrapper } from "../run/effects.ts";

interface Pause {
  readonly until: number;
  readonly cause: ProviderError;
}

/**
 * Shares what one worker learns from a 429. Nobody asks that model again until the pause is over, and half as many
 * items run at once. Each round of good replies then adds one back.
 */
export class Pace {
  readonly #host: Host;
  readonly #models: readonly string[];
  readonly #most: number;
  readonly #pauses = new Map<string, Pause>();
  #width: number;
  /** Requests that were sent before the last halving say nothing about the new width. */
  #halvings = 0;
  #halvingsInARow = 0;

  constructor(host: Host, { spec }: Agent, jobs: number) {
    this.#host = host;
    this.#models = [spec.model, ...spec.fallback_models];
    this.#most = jobs;
    this.#width = jobs;
  }

  /** How many items may run now. */
  get width(): number {
    return Math.floor(this.#width);
  }

  /** Above 0 while all the agent's models are paused. An item that started now would spend its timeout waiting. */
  get pauseMs(): number {
    if (this.#pauses.size === 0) return 0;
    return Math.min(...this.#models.map((id) => this.#pauses.get(id)?.until ?? 0)) - this.#host.now();
  }

  readonly wrap: AttemptWrapper = (model, run, modelId): Model => {
    return async (request, call) => {
      if (this.#pauses.has(modelId)) await this.#sitOut(modelId, run, call.signal);
      const halvings = this.#halvings;
      try {
        const reply = await model(request, call);
        if (halvings === this.#halvings) this.#widen();
        return reply;
      } catch (error) {
        // An exhausted quota is not retryable, and no pause would mend it.
        if (error instanceof ProviderError && error.status === 429 && error.retryable) {
          if (halvings === this.#halvings) this.#halve();
          this.#pause(modelId, run, error);
        }
        throw error;
      }
    };
  };

  async #sitOut(modelId: string, run: Run, signal: AbortSignal): Promise<void> {
    for (let pause = this.#pauses.get(modelId); pause; pause = this.#pauses.get(modelId)) {
      // Failing now leaves a fallback model the time that is left.
      if (pause.until >= run.deadline) throw pause.cause;
      if (pause.until > this.#host.now()) await sleep(pause.until - this.#host.now(), signal);
      else this.#pauses.delete(modelId);
    }
  }

  #widen(): void {
    this.#width = Math.min(this.#most, this.#width + 1 / this.#width);
    this.#halvingsInARow = 0;
  }

  #halve(): void {
    this.#width = Math.max(1, this.#width / 2);
    this.#halvings++;
    this.#halvingsInARow++;
  }

  #pause(modelId: string, run: Run, cause: ProviderError): void {
    const ms = cause.retryAfterMs ?? backoffMs(run.agent.spec.retry, Math.max(1, this.#halvingsInARow), 0);
    const until = Math.max(this.#host.now() + ms, this.#pauses.get(modelId)?.until ?? 0);
    this.#pauses.set(modelId, { until, cause });
    const minutes = Math.round(this.pauseMs / 60_000);
    if (minutes > 1) run.warn(`${modelId} is rate limited, so the batch waits for ${minutes} minutes.`);
  }
}
