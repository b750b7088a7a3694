import { openScope } from "../../core/abort.ts";
import type { RunEvent } from "../../core/events.ts";
import { Ledger } from "../../core/ledger.ts";
import { type Outcome, runBatch } from "../../map/batch.ts";
import { type Item, readItems } from "../../map/items.ts";
import type { OutputFile } from "../../map/output-file.ts";
import { Pace } from "../../map/pace.ts";
import { toResultLine } from "../../map/result-line.ts";
import { Tally } from "../../map/tally.ts";
import { openRuntime } from "../../run/runtime.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { describeEvent } from "../verbose.ts";
import { openInput } from "./input.ts";
import { type MapOptions, mapOptionsOf } from "./options.ts";
import { openProgressBar } from "./progress-bar.ts";
import { toFile, toStdout } from "./sinks.ts";

/** `axe map` */
export async function map(cli: Cli, args: Arguments): Promise<number> {
  const runtime = openRuntime(cli);
  const options = await mapOptionsOf(cli, args);
  const { agent, strict } = options;
  const intake = openScope(cli.signal);
  const input = openInput(cli, intake.signal);
  const tally = new Tally(new Ledger(options.budget));
  const pace = new Pace(cli.host, agent, options.jobs);
  const file = await openOutput(cli, options, tally);
  const sink = file ? toFile(cli, file) : toStdout(cli, options.shard);
  const bar = cli.canShowStatus ? openProgressBar(cli, input, tally, pace) : undefined;

  function listen({ index }: Item, event: RunEvent): void {
    if (event.type === "warning") cli.warn(event.message);
    const line = options.verbose && describeEvent(event);
    if (line) cli.note(`#${index} ${line}`, "dim");
  }

  function deliver(item: Item, { result, state }: Outcome): void | Promise<void> {
    const line = toResultLine(item, result);
    if (state === "finished") tally.add(line);
    // What is left out of the file runs again on a resume.
    return sink(item.index, state === "finished" || (state === "cut" && !file) ? line : undefined);
  }

  let items: AsyncIterable<Item> = readItems(input.stream, options);
  if (bar) items = bar.count(items);
  if (file) items = file.missingOf(items);
  const { ledger } = tally;
  const batch = { runtime, agent, strict, pace, ledger, signal: cli.signal, intake, listen, deliver };
  const fault = await runBatch(batch, items);
  bar?.close();
  file?.close();

  cli.signal.throwIfAborted();
  if (fault) throw fault;
  const failure = tally.failure(file && !options.retriesFailed ? " Add --retry-failed to run them again." : "");
  if (failure) cli.report(failure);
  const overrun = tally.overrun();
  if (overrun) throw overrun;
  return failure ? 1 : 0;
}

async function openOutput(cli: Cli, options: MapOptions, tally: Tally): Promise<OutputFile | undefined> {
  if (!options.output) return undefined;
  const { openOutputFile } = await import("../../map/output-file.ts");
  const resuming = { ...options, signal: cli.signal, found: tally.addStored.bind(tally) };
  return openOutputFile(cli.host, options.output, resuming);
}
