import { AxeError } from "../core/errors.ts";
import { formatDollars } from "../core/ledger.ts";
import { plural } from "../core/text.ts";
import { type LogEntry, logFolder } from "../log/index.ts";
import { readLog } from "../log/read.ts";
import type { Arguments } from "./arguments.ts";
import type { Cli } from "./cli.ts";
import { formatTable } from "./table.ts";

const UNIT_MS: Readonly<Record<string, number>> = { s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 };

interface Totals {
  readonly runs: number;
  readonly failed: number;
  readonly input_tokens: number;
  readonly output_tokens: number;
  /** Of the runs whose cost is known. */
  readonly cost: number;
  readonly runs_without_cost: number;
  readonly duration_ms: number;
}

/** `axe runs` */
export function runs(cli: Cli, args: Arguments): number {
  const agent = args.text("agent")?.toLowerCase();
  const since = sinceOf(args.text("since"), cli.host.now());
  const entries = readLog(cli.host, cli.warn).filter(
    (entry) => (!agent || entry.agent.toLowerCase() === agent) && (!since || entry.time >= since),
  );
  const totals = totalsOf(entries);
  if (args.on("json")) cli.printJson({ runs: entries, totals });
  else if (entries.length > 0) cli.print(`${tableOf(entries)}\n${describe(totals)}\n`);
  else cli.print(`No ${agent || since ? "such " : ""}runs in ${logFolder(cli.host)}.\n`);
  return 0;
}

/** In ISO 8601, which compares as text. */
function sinceOf(text: string | undefined, now: number): string | undefined {
  if (text === undefined) return undefined;
  const [, count, unit = ""] = /^(\d{1,4})([smhdw])$/i.exec(text) ?? [];
  if (count) return new Date(now - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0)).toISOString();
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text.toUpperCase()) ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  // A date that does not exist, such as 30 February, would roll over into the next month.
  if (day && !Number.isNaN(date.getTime()) && new Date(day).toISOString().startsWith(day)) return date.toISOString();
  throw new AxeError(
    "usage",
    `--since takes an age such as 90m, 12h or 7d, or a date such as 2026-03-01, not "${text}".`,
  );
}

function totalsOf(entries: readonly LogEntry[]): Totals {
  const sum = (of: (entry: LogEntry) => number): number => entries.reduce((total, entry) => total + of(entry), 0);
  return {
    runs: entries.length,
    failed: sum(({ exit_code }) => Number(exit_code !== 0)),
    input_tokens: sum(({ input_tokens }) => input_tokens),
    output_tokens: sum(({ output_tokens }) => output_tokens),
    cost: Math.round(sum(({ cost = 0 }) => cost) * 1e10) / 1e10,
    runs_without_cost: sum((entry) => Number(entry.cost === undefined && entry.input_tokens + entry.output_tokens > 0)),
    duration_ms: sum(({ duration_ms }) => duration_ms),
  };
}

function tableOf(entries: readonly LogEntry[]): string {
  const rows = entries.map((entry) => [
    entry.time.slice(0, 19).replace("T", " "),
    entry.agent,
    entry.model,
    String(entry.input_tokens + entry.output_tokens),
    entry.cost === undefined ? "-" : formatDollars(entry.cost),
    (entry.duration_ms / 1000).toFixed(1),
    String(entry.exit_code),
    entry.id,
  ]);
  return formatTable([["STARTED (UTC)", "AGENT", "MODEL", "TOKENS", "COST", "SECONDS", "EXIT", "ID"], ...rows]);
}

function describe(totals: Totals): string {
  const unpriced = totals.runs_without_cost > 0 ? ` (no price for ${plural(totals.runs_without_cost, "run")})` : "";
  const tokens = plural(totals.input_tokens + totals.output_tokens, "token");
  return `${plural(totals.runs, "run")}, ${totals.failed} failed, ${tokens}, ${formatDollars(totals.cost)}${unpriced}`;
}
