import type { Agent } from "../core/agent.ts";
import { exitCodeOf, toAxeError } from "../core/errors.ts";
import type { RunEvent } from "../core/events.ts";
import { hasAnswer, type RunResult } from "../core/result.ts";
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
    return finish(cli, mode, summarize(cli, { error: toAxeError(error), started }), false);
  }
}

async function prepareAndRun(cli: Cli, args: Arguments, mode: OutputMode): Promise<number> {
  const [vars, strict, verbose] = [varsOf(args), args.on("strict"), args.on("verbose")];
  const runtime = openRuntime(cli);
  const loaded = await loadAgent(cli.host, args.words[0] ?? "", loadOptionsOf(cli, args));
  const isWatched = mode === "text" && cli.terminal.stdout.isTerminal();
  const agent = { ...loaded, spec: { ...loaded.spec, stream: loaded.spec.stream ?? isWatched } };
  checkVars(agent, vars);
  const input = await readInput(cli, args, agent, vars);
  if (args.on("dry-run")) return (await import("./dry-run.ts")).dryRun(cli, { agent, vars, input }, mode !== "text");

  // Narration between tool calls must not reach the next program in a pipe.
  const live = mode === "events" || (mode === "text" && (isWatched || !hasTools(agent)));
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
  const result = await runAgent(agent, input, { runtime, signal: cli.signal, listen, vars, strict, live });
  progress.close();
  return finish(cli, mode, result, hasStreamed);
}

function hasTools({ spec }: Agent): boolean {
  return spec.tools.length + spec.mcp_servers.length + spec.sub_agents.length > 0;
}

function finish(cli: Cli, mode: OutputMode, result: RunResult, hasStreamed: boolean): number {
  if (mode !== "text") cli.printJson(toEnvelope(result));
  else if (hasAnswer(result) && !hasStreamed) cli.print(result.content);
  cli.endLine();
  if (result.error) cli.report(result.error);
  return exitCodeOf(result.error);
}
