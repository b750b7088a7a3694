import * as v from "valibot";
import { isObject, type Json, type JsonObject } from "../core/json.ts";
import type { Message } from "../core/message.ts";

const text = v.string();
export const mediaSchema = v.object({ mediaType: text, data: text, name: v.optional(text) });
const media = v.optional(v.array(mediaSchema));
export const outputSchema = v.object({ text, isError: v.optional(v.boolean()), media });
const call = v.object({ id: text, name: text, input: v.custom<JsonObject>(isObject), malformed: v.optional(text) });
const echo = v.object({ source: text, data: v.custom<Json>(() => true) });
const result = v.object({ callId: text, name: text, ...outputSchema.entries });

/** For a conversation that comes from a file or another program. */
export const messageSchema: v.GenericSchema<Message> = v.variant("role", [
  v.object({ role: v.literal("user"), text, media }),
  v.object({ role: v.literal("assistant"), text, toolCalls: v.array(call), echo: v.optional(echo) }),
  v.object({ role: v.literal("tool"), results: v.array(result) }),
]);
