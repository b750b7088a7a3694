import assert from "node:assert/strict";
import * as v from "valibot";
import { messageSchema } from "../../src/config/message-schema.ts";
import { isObject, type Json } from "../../src/core/json.ts";
import type { Message } from "../../src/core/message.ts";
import type { Reply } from "../../src/core/model.ts";
import { ProviderError } from "../../src/providers/error.ts";
import { crc32 } from "../../src/providers/framing/crc32.ts";
import type { Target } from "../fuzz.ts";
import { damageBytes, damageJson, split } from "./damage.ts";
import type { Dice } from "./dice.ts";
import { ask, frameReply, READ_FILE, type Response, replyOf, STREAM_ERRORS, WIRES } from "./fixtures.ts";

/** Fields that the scripted replies lack, for `damageJson` to move into them. */
const EXTRAS: Json = {
  cost: "0.5",
  refusal: "No.",
  phase: "commentary",
  thought: true,
  reasoning_content: "hmm",
  reasoning_details: [{ type: "reasoning.text", index: 0, text: "hmm", summary: "h", signature: "S" }],
  extra_content: { google: { thought_signature: "S" } },
  promptFeedback: { blockReason: "OTHER" },
  incomplete_details: { reason: "content_filter" },
  reasoningContent: { redactedContent: "AAAA" },
  usage: { total_tokens: 20, cost: 1, is_byok: true, cost_details: { upstream_inference_cost: 1 } },
  error: { message: "m", code: 429, type: "t", metadata: { raw: "r" }, details: [{ retryDelay: "1s" }] },
};
const ERROR_PAGE = Buffer.from("<!DOCTYPE html><html><head><title>Bad gateway</title></head><h1>502</h1></html>");

export const REPLY_TARGETS: Record<string, Target> = {
  ...Object.fromEntries(Object.keys(WIRES).map((wire) => [wire, (dice: Dice) => fuzzReply(wire, dice)])),
  errors: fuzzError,
};

async function fuzzReply(wire: string, dice: Dice): Promise<string> {
  const model = WIRES[wire] ?? "";
  const stream = !dice.oneIn(3);
  const { type, frames } = damagedReply(wire, stream, dice);
  const bytes = Buffer.concat(frames);
  const { reply, error, shown } = await ask(model, { stream }, { replies: [{ type, frames: [bytes] }] });
  const again = await ask(model, { stream }, { replies: [{ type, frames: split(bytes, dice) }] });
  assert.deepEqual([again.reply, again.error?.message], [reply, error?.message], "the split changed the outcome");
  if (!reply) return checkError(error);

  assert.equal(shown, reply.message.text);
  checkReply(reply);
  const results = reply.message.toolCalls.map(({ id, name }) => ({ callId: id, name, text: "result" }));
  const messages: Message[] = [{ role: "user", text: "hi" }, reply.message, { role: "tool", results }];
  for (const next of [model, dice.pick(Object.values(WIRES))]) {
    assert.ifError((await ask(next, { messages, tools: [READ_FILE] })).error);
  }
  return "read";
}

function damagedReply(wire: string, stream: boolean, dice: Dice): Response {
  const calls = Array.from({ length: dice.below(3) }, (_, index) => ["read_file", { path: "é" }, `id${index}`]);
  const script = { text: dice.pick(["", "Héllo, 台🦀"]), calls, signature: dice.pick([undefined, "SIGNED"]) };
  const { whole, events } = structuredClone(replyOf(wire, script));
  const values = stream ? events : [whole];
  const donor = structuredClone([values, EXTRAS, STREAM_ERRORS[wire] ?? null]);
  const changes = dice.below(4);
  for (let left = changes; left > 0; left--) damageJson(values, donor, dice);
  const canFrame = (event: Json): boolean =>
    wire === "bedrock" ? isObject(event) && Object.keys(event).length > 0 : event !== null;
  const { type, frames } = frameReply(wire, values.filter(canFrame), stream);
  if (changes > 0 && !dice.oneIn(8)) return { type, frames };

  const at = dice.below(frames.length);
  const damaged = damageBytes(frames[at] ?? Buffer.of(), dice);
  const mended = wire === "bedrock" && stream && !dice.oneIn(4) ? withChecksums(damaged) : damaged;
  return { type, frames: frames.toSpliced(at, 1, mended) };
}

/** Otherwise no damage would get past them. */
function withChecksums(frame: Buffer): Buffer {
  if (frame.length < 16) return frame;
  frame.writeUInt32BE(frame.length, 0);
  frame.writeUInt32BE(crc32(frame.subarray(0, 8)), 8);
  frame.writeUInt32BE(crc32(frame.subarray(0, -4)), frame.length - 4);
  return frame;
}

async function fuzzError(dice: Dice): Promise<string> {
  const values = structuredClone([dice.pick([EXTRAS, ...Object.values(STREAM_ERRORS)])]);
  damageJson(values, EXTRAS, dice);
  const json = Buffer.from(JSON.stringify(values[0] ?? null));
  const body = dice.oneIn(2) ? json : damageBytes(dice.pick([json, ERROR_PAGE]), dice);
  const name = dice.pick(["retry-after", "retry-after-ms", "location"]);
  const value = dice.pick(["120", "Thu, 01 Jan 2026 00:00:07 GMT", "https://elsewhere.test/v1?a=b"]);
  const headers = { [name]: damageBytes(Buffer.from(value), dice).toString("latin1") };
  const status = dice.pick([307, 400, 401, 429, 500]);
  return checkError((await ask("openai/m", {}, { replies: [{ status, headers, type: "", frames: [body] }] })).error);
}

function checkReply({ message, usage, cost = 0, model, stopReason }: Reply): void {
  v.parse(messageSchema, JSON.parse(JSON.stringify(message)));
  assert.equal(new Set(message.toolCalls.map(({ id }) => id).filter(Boolean)).size, message.toolCalls.length);
  for (const count of [...Object.values(usage), cost]) assert.ok(Number.isFinite(count) && count >= 0, `${count}`);
  assert.deepEqual([typeof model, typeof stopReason], ["string", "string"]);
}

function checkError(error: Error | undefined): string {
  if (!(error instanceof ProviderError)) throw error ?? new Error("a failure was read as a reply");
  // The network here never fails, so those words would be the disguise of a crash.
  assert.doesNotMatch(error.message, /^cannot reach|\p{Cc}/u);
  assert.ok(error.message.length < 1500, "the message is too long");
  assert.ok(Number.isFinite(error.retryAfterMs ?? 0), "the pause has no end");
  return "refused";
}
