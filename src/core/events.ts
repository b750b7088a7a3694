import type { JsonObject } from "./json.ts";

/** Something that happened in a run. The field names are those that `--events` prints. */
export type RunEvent = Happening & { readonly agent: string; readonly depth: number };

export type Happening =
  | { readonly type: "start"; readonly model: string }
  | { readonly type: "request"; readonly turn: number }
  | { readonly type: "text"; readonly text: string }
  | ({ readonly type: "reply" } & ReplyFacts)
  | { readonly type: "tool_call"; readonly id: string; readonly name: string; readonly input: JsonObject }
  | ({ readonly type: "tool_result" } & ToolResultFacts)
  | { readonly type: "retry"; readonly attempt: number; readonly delay_ms: number; readonly reason: string }
  | { readonly type: "warning"; readonly message: string }
  | { readonly type: "end"; readonly exit_code: number };

interface ReplyFacts {
  readonly turn: number;
  readonly model: string;
  readonly stop_reason: string;
  readonly input_tokens: number;
  readonly output_tokens: number;
  /** So far, over the whole tree. */
  readonly total_tokens: number;
  readonly total_cost?: number;
}

interface ToolResultFacts {
  readonly id: string;
  readonly name: string;
  readonly output: string;
  readonly is_error: boolean;
  readonly duration_ms: number;
}

export type Warn = (message: string) => void;
