import { DEFAULT_TIMEOUT_SECONDS } from "../config/agent-schema.ts";
import { openScope } from "../core/abort.ts";
import type { Agent } from "../core/agent.ts";
import { AxeError, messageOf } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { Ledger } from "../core/ledger.ts";
import type { Artifacts, Run } from "../core/run.ts";
import type { RunOptions } from "./options.ts";

/** Two hold only numbers. Text is masked as it streams, since a secret can span two pieces. */
const NEEDS_NO_MASK = new Set<Happening["type"]>(["request", "end", "text"]);

export interface OpenRun extends Run {
  artifacts: Artifacts | undefined;
  /** Stops whatever is still going, then runs the deferred clean-ups. */
  close(): Promise<void>;
}

/** Starts an agent's clock and ledger. A sub-agent's own limits only tighten its parent's. */
export function openRun(agent: Agent, { runtime, signal, listen, ledger: wider, parent }: RunOptions): OpenRun {
  const { name, budget } = agent.spec;
  const seconds = secondsFor(agent, parent?.run);
  const scope = openScope(signal, { ms: seconds * 1000, reason: () => timedOut(agent, seconds, parent?.run) });
  const ledger = new Ledger({ maxTokens: budget.max_tokens, maxCost: budget.max_cost }, parent?.run.ledger ?? wider);
  const depth = parent ? parent.run.depth + 1 : 0;
  const cleanups: (() => void | Promise<void>)[] = [];
  const warned = new Set<string>();
  let isClosed = false;

  function emit(happening: Happening): void {
    const safe = NEEDS_NO_MASK.has(happening.type) ? happening : runtime.secrets.redactDeep(happening);
    listen?.({ ...safe, agent: name, depth });
  }

  function warn(message: string): void {
    if (parent) parent.run.warn(message);
    else if (!warned.has(message)) emit({ type: "warning", message });
    warned.add(message);
  }

  async function tidy(cleanup: () => void | Promise<void>): Promise<void> {
    try {
      await cleanup();
    } catch (error) {
      warn(`could not clean up after ${name}: ${messageOf(error)}`);
    }
  }

  return {
    ...runtime,
    agent,
    signal: scope.signal,
    deadline: Math.min(runtime.host.now() + seconds * 1000, parent?.run.deadline ?? Infinity),
    ledger,
    treeLedger: parent?.run.treeLedger ?? ledger,
    depth,
    path: parent ? `${parent.run.path}/${parent.position}` : "",
    artifacts: parent?.run.artifacts,
    emit,
    warn,
    // Something that was still starting when the run ended has nobody left to wait for it.
    defer: (cleanup) => void (isClosed ? tidy(cleanup) : cleanups.push(cleanup)),
    async close() {
      scope.abort(RUN_ENDED);
      scope.close();
      for (let cleanup = cleanups.pop(); cleanup; cleanup = cleanups.pop()) await tidy(cleanup);
      isClosed = true;
    },
  };
}

const RUN_ENDED = new AxeError("interrupted", "the run has ended");

function secondsFor({ spec }: Agent, parent: Run | undefined): number {
  if (!parent) return spec.timeout || DEFAULT_TIMEOUT_SECONDS;
  return Math.min(spec.timeout || Infinity, parent.agent.spec.sub_agents_config.timeout || Infinity);
}

function timedOut({ spec }: Agent, seconds: number, parent: Run | undefined): AxeError {
  const keys = parent ? "its timeout or sub_agents_config.timeout" : "timeout in the agent file, or pass --timeout";
  return new AxeError("timeout", `${spec.name} timed out after ${seconds} s. Raise ${keys}.`);
}
