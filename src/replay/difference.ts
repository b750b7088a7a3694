import { diffArrays } from "diff";
import type { Json } from "../core/json.ts";
import { plural, withUnixLineEnds } from "../core/text.ts";

const MAX_SHOWN_LINES = 20;
/** Past this many changed lines, finding the smallest diff costs more than it tells. */
const MAX_EDITS = 200;
const WIDTH = 160;

type IsSame = (recorded: string, now: string) => boolean;

interface Change {
  readonly removed: string[];
  readonly added: string[];
}

/** The lines that differ, each after `-` or `+`, or nothing. Line ends and blanks at the end are an editor's choice. */
export function difference(recorded: string, now: string, isSame: IsSame): string {
  if (recorded === now) return "";
  const linesOf = (text: string): string[] => (text ? withUnixLineEnds(text).trimEnd().split("\n") : []);
  const changes = changesBetween(linesOf(recorded), linesOf(now), isSame);
  const total = changes.reduce((sum, { removed, added }) => sum + removed.length + added.length, 0);
  const shown = changes.flatMap(describe).slice(0, MAX_SHOWN_LINES);
  const more = total > shown.length ? [`(and ${plural(total - shown.length, "more line")})`] : [];
  return [...shown, ...more].map((line) => `  ${line}\n`).join("");
}

/** One line for each value, as `key.key = value`. They are sorted, since a formatter may reorder a file's keys. */
export function settingLines(value: Json, key = ""): string {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0) return `${key} = ${JSON.stringify(value)}`;
  if (!Array.isArray(value)) entries.sort(([a], [b]) => (a < b ? -1 : 1));
  const keyOf = (name: string): string => (Array.isArray(value) ? `${key}[]` : key ? `${key}.${name}` : name);
  return entries.map(([name, each]) => settingLines(each, keyOf(name))).join("\n");
}

function changesBetween(before: string[], after: string[], comparator: IsSame): Change[] {
  const parts = diffArrays(before, after, { comparator, maxEditLength: MAX_EDITS });
  if (!parts) {
    const first = before.findIndex((line, at) => !comparator(line, after[at] ?? ""));
    const from = first === -1 ? before.length : first;
    return [{ removed: before.slice(from), added: after.slice(from) }];
  }
  return parts.flatMap(({ removed, added, value }, at) => {
    const next = parts[at + 1];
    if (removed) return [{ removed: value, added: next?.added ? next.value : [] }];
    return added && !parts[at - 1]?.removed ? [{ removed: [], added: value }] : [];
  });
}

function describe({ removed, added }: Change): string[] {
  const side = (sign: string, lines: string[], others: string[]): string[] =>
    lines.slice(0, MAX_SHOWN_LINES / 2).map((line, at) => `${sign} ${excerpt(line, others[at])}`);
  return [...side("-", removed, added), ...side("+", added, removed)];
}

/** A long line is cut to where it parts from its counterpart, and quoted if only white space tells them apart. */
function excerpt(line: string, other = ""): string {
  let same = 0;
  while (same < line.length && line[same] === other[same]) same++;
  const from = line.length > WIDTH ? Math.max(0, same - WIDTH / 4) : 0;
  const cut = `${from > 0 ? "..." : ""}${line.slice(from, from + WIDTH)}${from + WIDTH < line.length ? "..." : ""}`;
  const squeeze = (text: string): string => text.slice(from, from + WIDTH).replace(/\s/g, "");
  return squeeze(line) === squeeze(other) ? JSON.stringify(cut) : cut;
}
