import type { Json, JsonObject } from "./json.ts";

/** One step of a conversation. Plain JSON, so that it can be stored and sent on any wire. */
export type Message = UserMessage | AssistantMessage | ToolMessage;

export interface UserMessage {
  readonly role: "user";
  readonly text: string;
  readonly media?: readonly Media[];
}

export interface AssistantMessage {
  readonly role: "assistant";
  readonly text: string;
  readonly toolCalls: readonly ToolCall[];
  /** What the provider needs sent back as it was, such as signed reasoning. Only the same `source` may read it. */
  readonly echo?: { readonly source: string; readonly data: Json };
}

/** The results of one turn's calls, in call order. */
export interface ToolMessage {
  readonly role: "tool";
  readonly results: readonly ToolResult[];
}

export interface Media {
  /** Such as `image/png` or `application/pdf`. */
  readonly mediaType: string;
  /** Base64. */
  readonly data: string;
  readonly name?: string;
}

export interface ToolCall {
  /** Never empty, and unique within its turn. */
  readonly id: string;
  readonly name: string;
  readonly input: JsonObject;
  /** The model's arguments when they were not a JSON object. `input` is then empty. */
  readonly malformed?: string;
}

export interface ToolOutput {
  readonly text: string;
  readonly isError?: boolean;
  readonly media?: readonly Media[];
}

export interface ToolResult extends ToolOutput {
  readonly callId: string;
  readonly name: string;
}
