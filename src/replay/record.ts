import type { Agent } from "../core/agent.ts";
import { messageOf, toAxeError } from "../core/errors.ts";
import type { ToolOutput } from "../core/message.ts";
import type { Model } from "../core/model.ts";
import type { RunResult } from "../core/result.ts";
import type { Effects, Run } from "../core/run.ts";
import type { Tool } from "../core/tool.ts";
import { liveEffects } from "../run/effects.ts";
import type { RunInput, RunOptions } from "../run/options.ts";
import { runAgent } from "../run/run-agent.ts";
import type { Vars } from "../run/vars.ts";
import { callAt, FORMAT_VERSION, type RecordedRun, type RecordedTurn, type Recording, toText } from "./format.ts";
import { Places } from "./places.ts";
import { storeReply } from "./reply.ts";
import { followRequests, mapStrings, setupOf } from "./request.ts";

export interface Recorded {
  readonly result: RunResult;
  /** Undefined if the run was interrupted or never asked its model, since that is not worth an older file. */
  readonly recording: Recording | undefined;
}

/** Runs an agent, and notes what the world answered to it and to its sub-agents. */
export async function recordAgent(agent: Agent, input: RunInput, options: RunOptions): Promise<Recorded> {
  const world = options.effects ?? liveEffects();
  const recorders = new Map<string, Recorder>();
  function recorderOf(run: Run): Recorder {
    const recorder = recorders.get(run.path) ?? new Recorder(run, options.vars ?? {});
    recorders.set(run.path, recorder);
    return recorder;
  }

  const effects: Effects = {
    ...world,
    connect: async (run) => recorderOf(run).model(await recorderOf(run).attempt(() => world.connect(run))),
    openArtifacts: (run) => recorderOf(run).attempt(() => world.openArtifacts(run)),
    openTools: async (run) => recorderOf(run).tools(await recorderOf(run).attempt(() => world.openTools(run))),
  };
  const result = await runAgent(agent, input, { ...options, effects });
  // Sub-agents start in any order, and the file must not.
  const order = ({ path }: RecordedRun): string => path.replace(/\d+/g, (number) => number.padStart(9, "0"));
  const runs = [...recorders.values()].map(({ stored }) => stored).sort((a, b) => (order(a) < order(b) ? -1 : 1));
  if (options.signal.aborted || !runs[0]?.turns.length) return { result, recording: undefined };
  // A sub-agent can bring to light a secret that was unknown when its parent's text was noted.
  return { result, recording: options.runtime.secrets.redactDeep({ axe_recording: FORMAT_VERSION, runs }) };
}

/** Notes one agent's run. */
class Recorder {
  readonly stored: RecordedRun;
  readonly #run: Run;
  #places: Places;

  constructor(run: Run, vars: Vars) {
    this.#run = run;
    this.#places = new Places(run);
    const { settings, system } = setupOf(run, vars);
    const setup = { settings: mapStrings(settings, this.#hide), system: toText(this.#hide(system)) };
    this.stored = { agent: run.agent.id, path: run.path, stand_in: undefined, ...setup, tools: [], turns: [] };
    run.defer(() => {
      // Which sub-agent the budget stops is a race between them, which a replay may run differently.
      const overrun = run.depth > 0 ? run.treeLedger.overrun() : undefined;
      if (toAxeError(run.signal.reason).kind === "timeout") this.#fail(run.signal.reason);
      else if (overrun) this.#fail(overrun);
    });
  }

  async attempt<Value>(work: () => Promise<Value>): Promise<Value> {
    try {
      return await work();
    } catch (error) {
      this.#fail(this.#run.signal.aborted ? this.#run.signal.reason : error);
      throw error;
    }
  }

  model(model: Model): Model {
    const follow = followRequests(this.#run);
    const { turns } = this.stored;
    return async (request, call) => {
      const { user, attachments, results = [] } = follow(request);
      for (const [index, result] of results.entries()) this.#keep(`${turns.length - 1}.${index}`, result);
      const turn: RecordedTurn = { user: user === undefined ? undefined : toText(this.#hide(user)), attachments };
      turns.push(turn);
      const reply = await this.attempt(() => model(request, call));
      turn.reply = storeReply(reply, this.#hide);
      return reply;
    };
  }

  /** The next request carries the results too, but a run can end without one. */
  tools(tools: Tool[]): Tool[] {
    // By now the run has its artifacts folder.
    this.#places = new Places(this.#run);
    this.stored.tools = tools.map(({ name }) => name);
    return tools.map((tool) => ({
      ...tool,
      run: async (input, call) => {
        try {
          return this.#keep(call.position, await tool.run(input, call));
        } catch (error) {
          call.signal.throwIfAborted();
          return this.#keep(call.position, { text: messageOf(error), isError: true });
        }
      },
    }));
  }

  #keep(position: string, output: ToolOutput): ToolOutput {
    const call = callAt(this.stored, position);
    if (call && call.result === undefined && !this.#run.signal.aborted) {
      call.result = toText(this.#hide(output.text));
      call.is_error = output.isError || undefined;
    }
    return output;
  }

  #fail(error: unknown): void {
    const { kind, message } = toAxeError(error);
    this.stored.error ??= { kind, message: toText(this.#hide(message)) };
  }

  readonly #hide = (text: string): string => this.#places.hide(this.#run.secrets.redact(text));
}
