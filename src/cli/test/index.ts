import { MODEL_ID, MODEL_ID_EXPECTED } from "../../config/agent-file.ts";
import { AxeError, EXIT_CODES, reasonOf } from "../../core/errors.ts";
import { openRuntime } from "../../run/runtime.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { findTests } from "./find.ts";
import { junitReport } from "./junit.ts";
import { describeOutcome, describeTotals, modelTable } from "./report.ts";
import { type Mode, type Outcome, runTest } from "./run-test.ts";

/** `axe test` */
export async function test(cli: Cli, args: Arguments): Promise<number> {
  const mode: Mode = args.on("record") ? "record" : args.on("live") ? "live" : "replay";
  const models = modelsOf(args, mode);
  const runtime = openRuntime(cli);
  const { tests, broken } = await findTests(cli, args);
  const outcomes: Outcome[] = [];
  function report(outcome: Outcome): void {
    outcomes.push(outcome);
    cli.print(describeOutcome(outcome));
  }

  for (const { agent, error } of broken) report({ agent, name: "(loading)", problems: [error.message], ms: 0 });
  for (const model of models) {
    for (const each of tests) {
      const outcome = await runTest(cli, each, { runtime, mode, model, verbose: args.on("verbose") });
      cli.signal.throwIfAborted();
      report(outcome);
    }
  }
  cli.print(`\n${mode === "replay" ? "" : `${modelTable(outcomes)}\n`}${describeTotals(outcomes)}`);
  const junit = args.text("junit");
  if (junit !== undefined) writeReport(cli, junit, junitReport(cli.secrets.redactDeep(outcomes)));
  if (broken.length > 0) return EXIT_CODES.config;
  return outcomes.some(({ problems }) => problems.length > 0) ? 1 : 0;
}

/** Undefined stands for each agent's own model. */
function modelsOf(args: Arguments, mode: Mode): (string | undefined)[] {
  const models = [...new Set(args.all("model"))];
  if (models.length === 0) return [undefined];
  if (mode === "replay") throw new AxeError("usage", "a replay calls no model. Add --live or --record to --model.");
  if (mode === "record" && models.length > 1) {
    throw new AxeError("usage", "a test has one recording. Give --record one --model, or compare them with --live.");
  }
  const bad = models.find((model) => !MODEL_ID.test(model));
  if (bad !== undefined) throw new AxeError("config", `--model ${MODEL_ID_EXPECTED}, not "${bad}".`);
  return models;
}

function writeReport({ host }: Cli, file: string, xml: string): void {
  try {
    host.fs.makeFolder(host.path.dirname(file));
    host.fs.write(file, xml);
  } catch (error) {
    throw new AxeError("storage", `cannot write the report ${file}: ${reasonOf(error)}. Name another with --junit.`);
  }
}
