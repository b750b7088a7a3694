import { dereference, type OutputUnit, type Schema, type SchemaDraft, validate } from "@cfworker/json-schema";
import type { Agent } from "../core/agent.ts";
import { AxeError, messageOf } from "../core/errors.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import type { Review } from "../core/loop.ts";
import type { ResponseFormat } from "../core/model.ts";
import { abbreviate } from "../core/text.ts";

const MAX_ERRORS = 10;
const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];

/** Gives the check of an answer. It throws for a schema that is itself wrong, before anything is spent on it. */
export function reviewerFor(agent: Agent, format: ResponseFormat): (answer: string) => Review {
  const place = `${agent.file ?? agent.id}: params.response_format.schema`;
  const findProblem = format.type === "json_schema" ? compileSchema(format.schema, place) : requireObject;
  return (written) => {
    const answer = withoutFence(written.trim());
    const value = tryParseJson(answer);
    if (value === undefined) return { problem: `it is not JSON: ${JSON.stringify(abbreviate(answer, 80))}` };
    const problem = findProblem(value);
    return problem ? { problem } : { answer };
  };
}

function withoutFence(text: string): string {
  const [opening, fence] = /^(`{3,}|~{3,})[\w-]*/.exec(text) ?? [];
  return opening && fence && text.endsWith(fence) ? text.slice(opening.length, -fence.length).trim() : text;
}

function requireObject(value: unknown): string | undefined {
  return isObject(value) ? undefined : "it is JSON, but not an object.";
}

export function compileSchema(schema: Schema, place: string): (value: unknown) => string | undefined {
  const lookup = indexSchema(schema, place);
  const draft = draftOf(schema);
  return (value) => {
    try {
      const { valid, errors } = validate(value, schema, draft, lookup, false);
      return valid ? undefined : `it does not match the schema:\n${describe(errors)}`;
    } catch (error) {
      return `it could not be checked against the schema (${messageOf(error)}).`;
    }
  };
}

/** The validator would find these faults only when an answer reaches them, if at all. */
function indexSchema(schema: Schema, place: string): Record<string, Schema | boolean> {
  try {
    const lookup = dereference(schema);
    for (const part of Object.values(lookup)) {
      if (typeof part === "boolean") continue;
      const { $ref, __absolute_ref__: target = "", pattern, patternProperties = {}, type = [] } = part;
      if ($ref && lookup[target] === undefined) throw new Error(`$ref "${$ref}" points to nothing in it`);
      if (typeof part.required === "string") throw new Error("required must be a list of names");
      for (const source of [pattern ?? "", ...Object.keys(patternProperties)]) new RegExp(source, "u");
      const unknown = [type].flat().find((name) => typeof name === "string" && !TYPES.includes(name));
      if (unknown) throw new Error(`"${unknown}" is not a type (${TYPES.join(", ")})`);
    }
    return lookup;
  } catch (error) {
    throw new AxeError("config", `${place} is not a usable JSON Schema: ${messageOf(error)}. Correct it.`);
  }
}

function draftOf({ $schema = "" }: Schema): SchemaDraft {
  if (/draft-0[34]/.test($schema)) return "4";
  return /draft-0[67]/.test($schema) ? "7" : "2020-12";
}

/** The validator also lists each schema above a failed one, which tells a model nothing more. */
function describe(errors: readonly OutputUnit[]): string {
  const causes = errors.filter(({ keyword, keywordLocation }, index) => {
    return keyword !== "false" && !errors[index + 1]?.keywordLocation.startsWith(`${keywordLocation}/`);
  });
  const lines = causes
    .slice(0, MAX_ERRORS)
    .map(({ instanceLocation, error }) => `- at ${instanceLocation.slice(1) || "/"}: ${error}`)
    .map((line) => abbreviate(line, 300));
  return [...lines, ...(causes.length > MAX_ERRORS ? [`- and ${causes.length - MAX_ERRORS} more`] : [])].join("\n");
}
