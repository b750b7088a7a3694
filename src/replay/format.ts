import * as v from "valibot";
import { EXIT_CODES, type FailureKind } from "../core/errors.ts";
import { isObject, type JsonObject } from "../core/json.ts";

export const FORMAT_VERSION = 1;

/** Text of several lines is a list of them, so that a diff of the file shows the line that changed. */
const text = v.union([v.string(), v.array(v.string())]);
const object = v.custom<JsonObject>(isObject, "Invalid type: Expected Object");
const tokens = v.pipe(v.number(), v.minValue(0));
const failure = v.strictObject({ kind: v.picklist(Object.keys(EXIT_CODES) as FailureKind[]), message: text });

const call = v.strictObject({
  tool: v.string(),
  input: object,
  malformed: v.optional(text),
  /** Missing if the run ended before the tool answered. */
  result: v.optional(text),
  is_error: v.optional(v.boolean()),
});

const reply = v.strictObject({
  text,
  calls: v.optional(v.array(call)),
  model: v.string(),
  stop: v.picklist(["end", "length", "refusal", "pause", "invalid"]),
  stop_reason: v.string(),
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_tokens: v.optional(tokens),
  cache_write_tokens: v.optional(tokens),
  cache_status: v.optional(v.string()),
  cost: v.optional(v.pipe(v.number(), v.minValue(0))),
});

/** A turn holds only what its request adds, so a recording grows with the conversation and not with its square. */
const turn = v.strictObject({
  user: v.optional(text),
  attachments: v.optional(v.array(v.string())),
  /** Missing if the request failed. */
  reply: v.optional(reply),
});

const run = v.strictObject({
  agent: v.string(),
  /** The calls that led here, as in `Run.path`. */
  path: v.string(),
  /** The model that was asked in place of the agent's own. */
  stand_in: v.optional(v.string()),
  settings: object,
  system: text,
  /** The names of its built-in and MCP tools. */
  tools: v.array(v.string()),
  turns: v.array(turn),
  /** What stopped the run from outside. A replay that gets as far ends the same way. */
  error: v.optional(failure),
});

export const recordingSchema = v.strictObject({
  axe_recording: v.literal(FORMAT_VERSION),
  runs: v.pipe(v.array(run), v.nonEmpty("Invalid length: Expected at least one run")),
});

export type Recording = v.InferOutput<typeof recordingSchema>;
export type RecordedRun = v.InferOutput<typeof run>;
export type RecordedTurn = v.InferOutput<typeof turn>;
export type RecordedReply = v.InferOutput<typeof reply>;
export type RecordedCall = v.InferOutput<typeof call>;
export type Text = v.InferOutput<typeof text>;

export function toText(whole: string): Text {
  return whole.includes("\n") ? whole.split("\n") : whole;
}

export function fromText(stored: Text): string {
  return typeof stored === "string" ? stored : stored.join("\n");
}

/** `position` is `turn.index`, as a tool is told it. */
export function callAt({ turns }: RecordedRun, position: string): RecordedCall | undefined {
  const [turn = 0, index = 0] = position.split(".").map(Number);
  return turns[turn]?.reply?.calls?.[index];
}
