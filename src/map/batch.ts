import { type Scope, sleep, untilAborted } from "../core/abort.ts";
import type { Agent } from "../core/agent.ts";
import { type AxeError, toAxeError } from "../core/errors.ts";
import type { RunEvent } from "../core/events.ts";
import type { Ledger } from "../core/ledger.ts";
import type { RunResult } from "../core/result.ts";
import type { Runtime } from "../core/run.ts";
import { logRun } from "../log/index.ts";
import { liveEffects } from "../run/effects.ts";
import { runAgent } from "../run/run-agent.ts";
import { summarize } from "../run/summarize.ts";
import type { Item } from "./items.ts";
import type { Pace } from "./pace.ts";

/** How many items may be done and waiting for an earlier one, or for a slow reader. */
const MAX_WAITING = 1024;

export interface Batch {
  readonly runtime: Runtime;
  readonly agent: Agent;
  readonly strict: boolean | undefined;
  readonly pace: Pace;
  readonly ledger: Ledger;
  /** Ends the items that are running. */
  readonly signal: AbortSignal;
  /** Follows `signal`. The batch aborts it when no more items will start, which ends a wait for input. */
  readonly intake: Scope;
  listen(item: Item, event: RunEvent): void;
  /** Takes an item's result, and settles when that has left the process. It throws to stop the batch. */
  deliver(item: Item, outcome: Outcome): void | Promise<void>;
}

export interface Outcome {
  readonly result: RunResult;
  /** `cut`: the batch's budget ended it early. `dropped`: the batch itself failed or was stopped. */
  readonly state: "finished" | "cut" | "dropped";
}

/** Runs the agent on each item until the budget is reached. It gives the fault that stopped it, once all have ended. */
export async function runBatch(batch: Batch, items: AsyncIterable<Item>): Promise<AxeError | undefined> {
  const { runtime, agent, pace, ledger, intake, signal, strict } = batch;
  const effects = liveEffects(pace.wrap);
  let [running, waiting] = [0, 0];
  let fault: AxeError | undefined;
  let wake = (): void => {};
  const change = (): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
    });

  function stop(error: unknown): void {
    if (error !== intake.signal.reason) fault ??= toAxeError(error);
    intake.abort(error);
  }

  async function ask(item: Item): Promise<RunResult> {
    if (item.problem) return summarize(runtime, { error: item.problem, started: runtime.host.now() });
    const listen = (event: RunEvent): void => batch.listen(item, event);
    const options = { runtime, signal, listen, effects, ledger, strict, vars: item.vars };
    const result = await runAgent(agent, { text: item.text }, options);
    logRun(runtime, agent, result);
    return result;
  }

  async function work(item: Item): Promise<void> {
    const result = await ask(item);
    running--;
    waiting++;
    wake();
    // What is wrong with the set-up would fail every item alike.
    if (result.error?.kind === "config") stop(result.error);
    if (ledger.overrun()) intake.abort(ledger.overrun());
    try {
      await batch.deliver(item, judge(batch, result));
    } catch (error) {
      stop(error);
    }
    waiting--;
    wake();
  }

  try {
    for await (const item of items) {
      while (running >= pace.width || waiting >= MAX_WAITING || pace.pauseMs > 0) {
        await (pace.pauseMs > 0 ? sleep(pace.pauseMs, intake.signal) : untilAborted(change(), intake.signal));
      }
      if (intake.signal.aborted || ledger.overrun()) break;
      running++;
      void work(item);
    }
  } catch (error) {
    stop(error);
  }
  while (running + waiting > 0) await change();
  return fault;
}

function judge({ signal, ledger }: Batch, result: RunResult): Outcome {
  const { error } = result;
  if (error && (signal.aborted || error.kind === "config")) return { result, state: "dropped" };

  const overrun = ledger.overrun();
  // A dollar cap lowers the output limit as it runs out.
  const isCut = error?.kind === "budget" || (result.truncated && ledger.dollarsLeft < Infinity);
  return overrun && isCut ? { result: { ...result, error: overrun }, state: "cut" } : { result, state: "finished" };
}
