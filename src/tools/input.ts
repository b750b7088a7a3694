// Reads a tool's arguments. A reader with no fallback makes its parameter required, and null counts as left out.
import type { Json, JsonObject } from "../core/json.ts";
import { abbreviate } from "../core/text.ts";

/** May be empty. A number or a boolean is taken as it is written. */
export function textInput(input: JsonObject, name: string, fallback?: string): string {
  const value = input[name] ?? fallback;
  if (value === undefined || typeof value === "object") throw invalid(name, "a string", value);
  return String(value);
}

export function filledTextInput(input: JsonObject, name: string): string {
  const text = textInput(input, name);
  if (text === "") throw new Error(`the parameter "${name}" must not be empty`);
  return text;
}

/** A whole number, zero or more. */
export function countInput(input: JsonObject, name: string, fallback: number): number {
  const value = input[name] ?? "";
  if (value === "") return fallback;
  const count = typeof value === "string" ? Number(value) : value;
  if (typeof count === "number" && Number.isSafeInteger(count) && count >= 0) return count;
  throw invalid(name, "a whole number, zero or more", value);
}

export function flagInput(input: JsonObject, name: string, fallback = false): boolean {
  const value = input[name] ?? "";
  if (value === "") return fallback;
  const word = String(value).toLowerCase();
  if (word === "true" || word === "false") return word === "true";
  throw invalid(name, "true or false", value);
}

function invalid(name: string, expected: string, value: Json | undefined): Error {
  if (value === undefined) return new Error(`the parameter "${name}" is required`);
  return new Error(`the parameter "${name}" must be ${expected}, not ${abbreviate(JSON.stringify(value), 60)}`);
}
