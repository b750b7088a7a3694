import type { Warn } from "../core/events.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import { didYouMean } from "../core/suggest.ts";
import { abbreviate, isBlank } from "../core/text.ts";
import type { Vars } from "../run/vars.ts";

const KEYS = ["prompt", "id", "vars"];

export interface JsonItem {
  readonly prompt?: string;
  readonly id?: string | number;
  readonly vars?: Vars;
  /** What is wrong with the line, and the fix. */
  readonly problem?: string;
}

/** Reads a line of `--jsonl`. Keys match in any letter case, null is unset, and other keys are the user's own. */
export function parseJsonItem(line: string, needsPrompt: boolean, warn: Warn): JsonItem {
  const object = tryParseJson(line);
  if (!isObject(object)) return { problem: 'it is not a JSON object. Write it on one line: {"prompt": "..."}' };
  const fields = new Map(Object.entries(object).map(([key, value]) => [key.toLowerCase(), value ?? undefined]));
  const [prompt = "", id, vars = {}] = KEYS.map((key) => fields.get(key));
  for (const key of fields.keys()) {
    const hint = key.length > 2 && !KEYS.includes(key) && didYouMean(key, ["prompt", "vars"]);
    if (hint) warn(`map ignores the key "${key}" in stdin.${hint}`);
  }

  if (id !== undefined && typeof id !== "string" && !isExact(id)) {
    return { problem: '"id" is neither a string nor a number that JSON keeps exact. Put it in quotes.' };
  }
  if (typeof prompt !== "string") return { id, problem: '"prompt" is not a string. Put it in quotes.' };
  if (needsPrompt && isBlank(prompt)) return { id, problem: '"prompt" is missing or empty. Add it, or pass -p.' };
  if (!isObject(vars)) return { id, problem: '"vars" is not an object. Write it as {"name": "value"}.' };

  const values: [string, string][] = [];
  for (const [name, value] of Object.entries(vars)) {
    if (typeof value === "string" || typeof value === "boolean" || isExact(value)) values.push([name, String(value)]);
    else if (value !== null) return { id, problem: `the variable "${abbreviate(name, 50)}" needs a value in quotes.` };
  }
  return { id, prompt, vars: Object.fromEntries(values) };
}

/** A larger number has already lost digits, as the ids of many databases would. */
function isExact(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}
