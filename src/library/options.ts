import * as v from "valibot";
import { amount, count, flag, mapOf, text } from "../config/fields.ts";
import { mediaSchema, messageSchema } from "../config/message-schema.ts";
import { AxeError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { didYouMean } from "../core/suggest.ts";
import type { LoadOptions, RunOptions, Tool } from "./types.ts";

type Checks<Options> = Record<keyof Options, v.GenericSchema>;

const callback = v.function("must be a function");
const listOf = (item: v.GenericSchema): v.GenericSchema => v.array(item, "must be an array");
const base64 = v.pipe(
  text,
  v.check(
    (data) => data !== "" && !/[^A-Za-z0-9+/=]/.test(data),
    'must be base64, as buffer.toString("base64") gives it',
  ),
);

const TOOL: Checks<Tool> = {
  name: v.pipe(
    text,
    v.regex(/^[A-Za-z_][\w-]{0,63}$/, "must be up to 64 of A-Z a-z 0-9 _ -, with a letter or _ first"),
  ),
  description: text,
  parameters: v.optional(
    v.custom((schema) => isObject(schema) && schema.type === "object", 'must be a JSON Schema with type: "object"'),
  ),
  run: callback,
};

export const LOAD_OPTIONS: Checks<LoadOptions> = {
  env: mapOf(v.optional(text)),
  agentsDir: text,
  noLocal: flag,
  model: text,
  workdir: text,
  timeout: amount,
  maxTurns: count,
  maxTokens: count,
  maxCost: amount,
  stream: flag,
};

export const RUN_OPTIONS: Checks<RunOptions> = {
  prompt: text,
  attachments: listOf(v.object({ ...mediaSchema.entries, data: base64 })),
  history: listOf(messageSchema),
  vars: mapOf(text),
  tools: listOf(v.object(TOOL, "must be an object")),
  beforeToolCall: callback,
  onEvent: callback,
  signal: v.instance(AbortSignal, "must be an AbortSignal"),
  strict: flag,
};

/** JavaScript callers have no compiler, and a misspelt hook or budget must not pass in silence. */
export function checkOptions(caller: string, checks: Record<string, v.GenericSchema>, options: unknown): void {
  if (!isObject(options)) throw new AxeError("usage", `the second argument of ${caller} must be an object of options.`);
  for (const [key, value] of Object.entries(options)) {
    const check = Object.hasOwn(checks, key) ? checks[key] : undefined;
    if (!check) throw new AxeError("usage", `${caller} has no option "${key}".${advise(key, Object.keys(checks))}`);
    const [issue] = v.safeParse(v.optional(check), value, { abortEarly: true, message: "is not valid" }).issues ?? [];
    if (!issue) continue;
    const path = [key, v.getDotPath(issue)].filter(Boolean).join(".");
    const problem = issue.input === undefined ? "is missing" : issue.message;
    throw new AxeError("usage", `the option ${path} of ${caller} ${problem}.`);
  }
}

function advise(key: string, known: readonly string[]): string {
  if (Object.hasOwn(LOAD_OPTIONS, key)) return " Pass it to loadAgent, and run what that gives.";
  return didYouMean(key, known) || ` It takes: ${known.join(", ")}.`;
}
