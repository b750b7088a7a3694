import type { TestSpec } from "../../config/agent-schema.ts";
import { exitCodeOf } from "../../core/errors.ts";
import { isObject, tryParseJson } from "../../core/json.ts";
import { hasAnswer, type RunResult } from "../../core/result.ts";
import { abbreviate } from "../../core/text.ts";

type Expectation = TestSpec["expect"];

/** Says what does not hold. `called` names the tools that any agent of the tree called. */
export function unmet(expect: Expectation, result: RunResult, called: ReadonlySet<string>): string[] {
  const code = exitCodeOf(result.error);
  if (code !== expect.exit_code) {
    return [`the exit code is ${code}, not ${expect.exit_code}${result.error ? `: ${result.error.message}` : ""}`];
  }
  const answer = hasAnswer(result) ? result.content : "";
  const inAnswer = unmetInAnswer(expect, answer);
  const used = result.totalUsage.input + result.totalUsage.output;
  return [
    ...unmetInTools(expect.tools_called, called),
    ...(used > (expect.max_tokens ?? Infinity) ? [`the run used ${used} tokens, over ${expect.max_tokens}`] : []),
    ...inAnswer,
    ...(inAnswer.length > 0 ? [`the answer was:\n${abbreviate(answer.trimEnd(), 1000).replace(/^/gm, "> ")}`] : []),
  ];
}

export function listOf(value: string | readonly string[] = []): readonly string[] {
  return typeof value === "string" ? [value] : value;
}

/** Flags go first, as in `(?i)word`, which is how most other languages take them. */
export function toPattern(source: string): RegExp {
  const [prefix = "", flags] = /^\(\?([imsu]+)\)/.exec(source) ?? [];
  return new RegExp(source.slice(prefix.length), flags);
}

function unmetInAnswer(expect: Expectation, answer: string): string[] {
  return [
    ...listOf(expect.contains)
      .filter((text) => !answer.includes(text))
      .map((text) => `the answer does not contain ${JSON.stringify(text)}`),
    ...listOf(expect.not_contains)
      .filter((text) => answer.includes(text))
      .map((text) => `the answer contains ${JSON.stringify(text)}`),
    ...listOf(expect.matches)
      .filter((source) => !toPattern(source).test(answer) && !toPattern(source).test(answer.trimEnd()))
      .map((source) => `the answer does not match /${source}/`),
    ...unmetInJson(expect.json, answer),
  ];
}

function unmetInJson(wanted: Expectation["json"], answer: string): string[] {
  if (wanted === undefined) return [];
  const data = tryParseJson(answer);
  if (wanted === false) return data === undefined ? [] : ["the answer is JSON"];
  if (data === undefined) return ["the answer is not JSON"];
  return wanted === true ? [] : missingFrom(data, wanted, "json");
}

/** A table may have more keys than are wanted. A list has just the wanted items, in order. */
function missingFrom(data: unknown, wanted: unknown, path: string): string[] {
  if (Array.isArray(wanted) && Array.isArray(data) && data.length === wanted.length) {
    return wanted.flatMap((item, index) => missingFrom(data[index], item, `${path}[${index}]`));
  }
  if (isObject(wanted) && !(wanted instanceof Date) && isObject(data)) {
    const own = (key: string): unknown => (Object.hasOwn(data, key) ? data[key] : undefined);
    return Object.entries(wanted).flatMap(([key, value]) => missingFrom(own(key), value, `${path}.${key}`));
  }
  const [found = "missing", expected] = [JSON.stringify(data), JSON.stringify(wanted)];
  return found === expected ? [] : [`${path} is ${abbreviate(found, 200)}, not ${expected}`];
}

function unmetInTools(wanted: readonly string[] | undefined, called: ReadonlySet<string>): string[] {
  const actual = `(called: ${[...called].join(", ") || "none"})`;
  if (wanted?.length === 0 && called.size > 0) return [`no tool should be called ${actual}`];
  return (wanted ?? []).filter((name) => !called.has(name)).map((name) => `${name} was not called ${actual}`);
}
