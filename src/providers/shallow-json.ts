import { type Json, tryParseJson } from "../core/json.ts";

const MAX_DEPTH = 256;

/** Undefined if the text is not JSON, or nests so deeply that writing it out again would overflow the stack. */
export function parseShallowJson(text: string): Json | undefined {
  const value = tryParseJson(text);
  // Each level takes two characters, so most events need no walk.
  return text.length <= 2 * MAX_DEPTH || isWithin(value, MAX_DEPTH) ? value : undefined;
}

function isWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((item) => isWithin(item, depth - 1));
}
