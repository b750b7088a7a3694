import { toAxeError } from "../core/errors.ts";
import type { RunEvent } from "../core/events.ts";
import type { RunResult } from "../core/result.ts";
import { logRun } from "../log/index.ts";
import { loadAgent } from "../run/load-agent.ts";
import { runAgent } from "../run/run-agent.ts";
import { openRuntime } from "../run/runtime.ts";
import { summarize } from "../run/summarize.ts";
import { checkVars } from "../run/vars.ts";
import type { Arguments } from "./arguments.ts";
import type { Cli } from "./cli.ts";
import { loadOptionsOf, varsOf } from "./flags.ts";
import { openProgress } from "./progress.ts";
import { readInput } from "./read-input.ts";
import { RunOutput } from "./run-output.ts";

/** `axe run` */
export async function run(cli: Cli, args: Arguments): Promise<number> {
  const output = new RunOutput(cli, args);
  const started = cli.host.now();
  try {
    return await prepareAndRun(cli, args, output);
  } catch (error) {
    return output.finish(summarize(cli, { error: toAxeError(error), started }));
  }
}

async function prepareAndRun(cli: Cli, args: Arguments, output: RunOutput): Promise<number> {
  const [vars, strict, verbose] = [varsOf(args), args.on("strict"), args.on("verbose")];
  const [record, replay] = [args.text("record"), args.text("replay")];
  const runtime = openRuntime(cli);
  const loaded = await loadAgent(cli.host, args.words[0] ?? "", loadOptionsOf(cli, args));
  const agent = { ...loaded, spec: { ...loaded.spec, stream: loaded.spec.stream ?? output.isWatched } };
  checkVars(agent, vars);
  const tape =
    (record ?? replay) === undefined ? undefined : (await import("./recording.ts")).openTape(cli.host, record, replay);
  const input = await readInput(cli, args, agent, vars);
  // A replay has the recorded history, and stores nothing.
  const name = replay === undefined ? args.text("session") : undefined;
  if (args.on("dry-run")) {
    const history = name === undefined ? [] : (await import("../session/index.ts")).peekSession(runtime, agent, name);
    const { dryRun } = await import("./dry-run.ts");
    return dryRun(cli, { agent, vars, input: { ...input, history } }, output.mode !== "text");
  }

  const session =
    name === undefined
      ? undefined
      : await (await import("../session/index.ts")).openSession(runtime, agent, name, cli.signal);
  const progress = await openProgress(cli, verbose);
  function listen(event: RunEvent): void {
    progress.listen(event);
    output.listen(event);
  }
  const options = { runtime, signal: cli.signal, listen, vars, strict, live: output.takesLiveText(agent) };
  const ran = await (tape?.run ?? runAgent)(agent, { ...input, history: session?.history }, options);
  progress.close();

  // The answer was paid for, so it is printed even if it cannot be stored.
  output.printAnswer(ran);
  const result = store(ran, () => {
    tape?.save?.();
    if (!ran.error) session?.save(ran.messages);
  });
  session?.close();
  if (replay === undefined) logRun(runtime, agent, result);
  return output.finish(result);
}

/** A run whose outcome cannot be stored has failed. */
function store(result: RunResult, save: () => void): RunResult {
  try {
    save();
    return result;
  } catch (error) {
    return { ...result, error: toAxeError(error) };
  }
}
