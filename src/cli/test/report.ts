import { formatDollars } from "../../core/ledger.ts";
import { formatTable } from "../table.ts";
import type { Outcome } from "./run-test.ts";

export function describeOutcome({ agent, name, problems, model, isReplay, ms }: Outcome): string {
  const note = model ? ` (${isReplay ? `recorded from ${model}` : `${model}, ${seconds(ms)}`})` : "";
  const details = problems.map((problem) => `${problem.replace(/^/gm, "      ")}\n`);
  return `${problems.length > 0 ? "FAIL" : "ok  "}  ${agent}: ${name}${note}\n${details.join("")}`;
}

export function describeTotals(outcomes: readonly Outcome[]): string {
  return `${passes(outcomes)} passed, ${outcomes.length - passes(outcomes)} failed\n`;
}

export function modelTable(outcomes: readonly Outcome[]): string {
  const models = [...new Set(outcomes.flatMap(({ model }) => model ?? []))];
  const rows = models.map((model) => {
    const own = outcomes.filter((outcome) => outcome.model === model);
    const sum = (key: "tokens" | "cost" | "ms"): number => own.reduce((total, each) => total + (each[key] ?? 0), 0);
    // Part of a bill would read as all of it.
    const isPriced = own.every(({ tokens, cost }) => !tokens || cost !== undefined);
    const cost = isPriced ? formatDollars(sum("cost")) : "unknown";
    return [model, `${passes(own)}/${own.length}`, String(sum("tokens")), cost, seconds(sum("ms"))];
  });
  return formatTable([["MODEL", "PASSED", "TOKENS", "COST", "TIME"], ...rows]);
}

function passes(outcomes: readonly Outcome[]): number {
  return outcomes.filter(({ problems }) => problems.length === 0).length;
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
