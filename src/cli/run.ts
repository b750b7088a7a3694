import type { Agent } from "../core/agent.ts";
import { exitCodeOf, toAxeError } from "../core/errors.ts";
import type { RunEvent } from "../core/events.ts";
import { hasAnswer, type RunResult } from "../core/result.ts";
import { logRun } from "../log/index.ts";
import { toEnvelope } from "../run/envelope.ts";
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

type OutputMode = "text" | "json" | "events";

/** `axe run` */
export async function run(cli: Cli, args: Arguments): Promise<number> {
  const mode: OutputMode = args.on("events") ? "events" : args.on("json") ? "json" : "text";
  const started = cli.host.now();
  try {
    return await prepareAndRun(cli, args, mode);
  } catch (error) {
    return finish(cli, mode, summarize(cli, { error: toAxeError(error), started }));
  }
}

async function prepareAndRun(cli: Cli, args: Arguments, mode: OutputMode): Promise<number> {
  const [vars, strict, verbose] = [varsOf(args), args.on("strict"), args.on("verbose")];
  const opened = openRuntime(cli);
  const showsCost = mode !== "text" || verbose || cli.canShowStatus;
  const runtime = { ...opened, ignoresCost: !showsCost && !opened.settings.log.enabled && !args.text("record") };
  const loaded = await loadAgent(cli.host, args.words[0] ?? "", loadOptionsOf(cli, args));
  const isWatched = mode === "text" && cli.terminal.stdout.isTerminal();
  const agent = { ...loaded, spec: { ...loaded.spec, stream: loaded.spec.stream ?? isWatched } };
  checkVars(agent, vars);
  const [record, replay] = [args.text("record"), args.text("replay")];
  const isReplay = replay !== undefined;
  const hasTape = isReplay || record !== undefined;
  const tape = hasTape ? (await import("./recording.ts")).openTape(cli.host, record, replay) : undefined;
  const input = await readInput(cli, args, agent, vars);
  const name = isReplay ? undefined : args.text("session");
  const sessions = name === undefined ? undefined : await import("../session/index.ts");
  if (args.on("dry-run")) {
    const history = sessions?.peekSession(runtime, agent, name ?? "");
    return (await import("./dry-run.ts")).dryRun(cli, { agent, vars, input: { ...input, history } }, mode !== "text");
  }

  // Narration between tool calls must not reach the next program in a pipe.
  const live = mode === "events" || (mode === "text" && (isWatched || !hasTools(agent)));
  const session = await sessions?.openSession(runtime, agent, name ?? "", cli.signal);
  const progress = await openProgress(cli, verbose);
  let hasStreamed = false;
  function listen(event: RunEvent): void {
    progress.listen(event);
    if (mode === "events") cli.printJson(event);
    else if (event.type === "text") {
      hasStreamed = true;
      cli.print(event.text);
    } else if (event.type === "reply" && event.depth === 0) cli.endLine();
    else if (event.type === "request" && event.depth === 0) hasStreamed = false;
  }
  const options = { runtime, signal: cli.signal, listen, vars, strict, live };
  const ran = await (tape?.run ?? runAgent)(agent, { ...input, history: session?.history }, options);
  progress.close();
  // The answer was paid for, so it is printed even if it cannot be stored.
  if (mode === "text" && hasAnswer(ran) && !hasStreamed) cli.print(ran.content);
  const result = store(ran, () => {
    tape?.save?.();
    if (!ran.error) session?.save(ran.messages);
  });
  session?.close();
  if (!isReplay) logRun(runtime, agent, result);
  return finish(cli, mode, result);
}

/** A run whose outcome cannot be stored has failed. */
function store(result: RunResult, save: () => unknown): RunResult {
  try {
    save();
    return result;
  } catch (error) {
    return { ...result, error: toAxeError(error) };
  }
}

function hasTools({ spec }: Agent): boolean {
  return spec.tools.length + spec.mcp_servers.length + spec.sub_agents.length > 0;
}

function finish(cli: Cli, mode: OutputMode, result: RunResult): number {
  if (mode !== "text") cli.printJson(toEnvelope(result));
  cli.endLine();
  if (result.error) cli.report(result.error);
  return exitCodeOf(result.error);
}
