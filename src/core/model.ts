import type { JsonObject } from "./json.ts";
import type { AssistantMessage, Message } from "./message.ts";
import type { ToolSpec } from "./tool.ts";

/** From request to reply. Retry, fallback, pricing and replay are functions from one model to another. */
export type Model = (request: ModelRequest, call: ModelCall) => Promise<Reply>;

/** Plain JSON. An unset parameter is not sent. */
export interface ModelRequest {
  /** Empty when there is none. */
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
  readonly stream: boolean;
  readonly cache: boolean;
  readonly temperature?: number;
  readonly maxTokens?: number;
  readonly reasoningEffort?: string;
  readonly numCtx?: number;
  readonly format?: ResponseFormat;
}

export type ResponseFormat =
  | { readonly type: "json_object" }
  | { readonly type: "json_schema"; readonly name: string; readonly schema: JsonObject };

export interface ModelCall {
  /** Aborting rejects the call with the signal's reason. */
  readonly signal: AbortSignal;
  /** Set only when text is shown as it arrives. Once it was called, the request must not be tried again. */
  readonly onText?: (text: string) => void;
}

/**
 * Why a reply ended. Tool calls show in the message, whatever this says.
 * `pause` asks for the conversation to be sent again as it is; `invalid` means the provider disowned its own output.
 */
export type Stop = "end" | "length" | "refusal" | "pause" | "invalid";

export interface Reply {
  readonly message: AssistantMessage;
  /** As the provider reports it. */
  readonly model: string;
  readonly stop: Stop;
  /** As the provider reports it. */
  readonly stopReason: string;
  readonly usage: Usage;
  /** Dollars, when known. */
  readonly cost?: number;
  readonly cacheStatus?: string;
}

export interface Usage {
  /** Includes the two cache counts. */
  readonly input: number;
  /** Includes reasoning. */
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}
