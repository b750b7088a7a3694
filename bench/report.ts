import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import type { Contender } from "./contenders.ts";
import type { Entry } from "./entry.ts";
import { quantile } from "./measure.ts";
import { isMet, MIB, type Scenario, type Target } from "./scenario.ts";

const START = "<!-- bench:start -->";
const END = "<!-- bench:end -->";

export function describeRun(contenders: readonly Contender[], args: readonly string[]): string {
  const cores = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`;
  const machine = `${cores}, ${Math.round(os.totalmem() / 1024 / MIB)} GiB, ${os.type()} ${os.release()} ${os.arch()}`;
  const command = ["npm run bench", ...(args.length > 0 ? ["--", ...args] : [])].join(" ");
  const versions = contenders.flatMap(({ name, version: [program, ...rest] = [] }) => {
    const number = program && /\d+\.\d+\S*/.exec(spawnSync(program, rest, { encoding: "utf8" }).stdout ?? "");
    return number ? `${name} ${number[0]}` : [];
  });
  return [
    `Measured on ${new Date().toISOString().slice(0, 10)} with \`${command}\`.\n`,
    `- Machine: ${machine}; load ${os.loadavg()[0]?.toFixed(1)} at the start.`,
    `- Node ${process.versions.node}; ${versions.join(", ")}.\n`,
  ].join("\n");
}

export function describeScenario({ name, title }: Scenario, entries: readonly Entry[]): string {
  const hasOneJob = new Set(entries.map(({ job }) => job)).size === 1;
  const rows = entries.map(({ job, contender, times, peaks, failure }) => {
    const [low, median, high] = [0.25, 0.5, 0.75].map((share) => round(quantile(times, share)));
    const figures = failure
      ? [`failed: ${failure}`, "", "", ""]
      : [
          `${median} ms`,
          times.length > 2 ? `${low} to ${high}` : "",
          `${round(quantile(peaks, 0.5))} MiB`,
          times.length,
        ];
    return [job.label, contender.name, ...figures];
  });
  const head = ["Job", "Contender", "Time", "Middle half", "Peak memory", "Runs"];
  return `### ${title} (\`${name}\`)\n\n${table([head, ...rows].map((row) => row.slice(hasOneJob ? 1 : 0)))}`;
}

export function describeTargets(targets: readonly Target[]): string {
  const rows = targets.map((each) => {
    const { what, value, bound, limit, unit } = each;
    const result = Number.isNaN(value)
      ? ["", "not measured"]
      : [round(value) + unit, isMet(each) ? "met" : "**missed**"];
    return [what, `${bound} ${limit}${unit}`, ...result];
  });
  return `### Targets\n\n${table([["What", "Target", "Measured", "Result"], ...rows])}`;
}

/** Replaces what stands between the page's two markers. */
export function writeInto(page: string, report: string): void {
  const text = readFileSync(page, "utf8");
  const [start, end] = [text.indexOf(START), text.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`${page} needs the line ${START}, and later ${END}`);
  writeFileSync(page, `${text.slice(0, start)}${START}\n\n${report}\n${text.slice(end)}`);
}

function table(rows: readonly (readonly (string | number)[])[]): string {
  const [head = [], ...body] = rows.map((row) => row.map((cell) => String(cell).replaceAll("|", "\\|")));
  const widths = head.map((_, at) => Math.max(...[head, ...body].map((row) => row[at]?.length ?? 0)));
  const line = (row: readonly string[]): string =>
    `| ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" | ")} |\n`;
  return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("");
}

function round(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}
