import type { Agent } from "../core/agent.ts";
import { AxeError } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import type { RunResult } from "../core/result.ts";
import type { Effects, Run } from "../core/run.ts";
import type { Tool } from "../core/tool.ts";
import type { RunInput, RunOptions } from "../run/options.ts";
import { runAgent } from "../run/run-agent.ts";
import type { Vars } from "../run/vars.ts";
import { difference, settingLines } from "./difference.ts";
import { callAt, fromText, type RecordedRun, type Recording, type Text } from "./format.ts";
import { Places } from "./places.ts";
import { restoreReply } from "./reply.ts";
import { followRequests, type News, setupOf } from "./request.ts";

export interface Source {
  readonly recording: Recording;
  readonly file: string;
  /** The command that would record the file again. */
  readonly renew: string;
}

/** Runs an agent with a recording in place of the world. It fails at the first request that is not the recorded one. */
export async function replayAgent(
  agent: Agent,
  input: RunInput,
  options: RunOptions,
  source: Source,
): Promise<RunResult> {
  const stored = new Map(source.recording.runs.map((run) => [run.path, run]));
  const players = new Map<string, Player>();
  // Kept here, because a parent would take its sub-agent's failure as a result to work around.
  let mismatch: AxeError | undefined;
  function fail(problem: string, lines = ""): AxeError {
    const message = `${source.file}: ${problem}\n${lines}If that is intended, record it again with: ${source.renew}`;
    mismatch ??= new AxeError("replay", options.runtime.secrets.redact(message));
    return mismatch;
  }

  const effects: Effects = {
    async connect(run) {
      const recorded = stored.get(run.path);
      if (!recorded) throw fail(`${run.agent.id} now runs where the recording has no run.`);
      const player = new Player(run, recorded, fail);
      players.set(run.path, player);
      return player.model(options.vars ?? {});
    },
    openTools: async (run) => players.get(run.path)?.tools() ?? [],
    openArtifacts: async () => undefined,
    recall: async () => "",
    remember: async () => {},
  };
  const result = await runAgent(agent, input, { ...options, effects });
  const unfinished = [...stored.values()].find(({ path, turns }) => (players.get(path)?.turn ?? 0) < turns.length);
  if (unfinished && !result.error) fail(`${unfinished.agent} now makes fewer requests than were recorded.`);
  return mismatch && !options.signal.aborted ? { ...result, error: mismatch } : result;
}

type Fail = (problem: string, lines?: string) => AxeError;

/** Plays the world to one agent's run. */
class Player {
  /** How many requests it has heard. */
  turn = 0;
  readonly #run: Run;
  readonly #stored: RecordedRun;
  readonly #fail: Fail;
  readonly #places: Places;

  constructor(run: Run, stored: RecordedRun, fail: Fail) {
    this.#run = run;
    this.#stored = stored;
    this.#fail = fail;
    this.#places = new Places(run);
  }

  model(vars: Vars): Model {
    const { settings, system } = setupOf(this.#run, vars);
    this.#compare("the settings", settingLines(this.#stored.settings), settingLines(settings));
    this.#compare("the system prompt", this.#stored.system, system);
    const follow = followRequests(this.#run);
    return async (request, { onText }) => {
      const turn = this.#stored.turns[this.turn];
      if (turn) this.#compareNews(follow(request));
      this.turn += 1;
      if (!turn?.reply) throw this.#end(`request ${this.turn}`);
      const reply = restoreReply(turn.reply, this.turn - 1, this.#places.show);
      onText?.(reply.message.text);
      return reply;
    };
  }

  tools(): Tool[] {
    const run: Tool["run"] = (_, { position }) => {
      const call = callAt(this.#stored, position);
      if (call?.result === undefined) throw this.#end(`the ${call?.tool} call`);
      return { text: this.#places.show(fromText(call.result)), isError: call.is_error };
    };
    return this.#stored.tools.map((name) => ({ name, description: "", parameters: {}, run }));
  }

  #compareNews({ user = "", attachments = [], results = [] }: News): void {
    const turn = this.#stored.turns[this.turn];
    this.#compare("the user message", turn?.user ?? "", user);
    this.#compare("the attachments", turn?.attachments ?? [], attachments.join("\n"));
    for (const [index, { name, text }] of results.entries()) {
      this.#compare(`the result of ${name}`, callAt(this.#stored, `${this.turn - 1}.${index}`)?.result ?? "", text);
    }
  }

  #compare(part: string, recorded: Text, now: string): void {
    const { hide, isSameLine } = this.#places;
    const lines = difference(fromText(recorded), hide(this.#run.secrets.redact(now)), isSameLine);
    if (!lines) return;
    throw this.#fail(
      `request ${this.turn + 1} of ${this.#run.agent.id} differs in ${part} (- recorded, + now):`,
      lines,
    );
  }

  /** Where the recording runs out, the run ends as the recorded one did. */
  #end(step: string): AxeError {
    const { error } = this.#stored;
    if (error) return new AxeError(error.kind, this.#places.show(fromText(error.message)));
    return this.#fail(`${step} of ${this.#run.agent.id} has no answer in the recording.`);
  }
}
