import type { Message } from "./message.ts";
import type { Reply, Usage } from "./model.ts";
import type { ToolCallRecord } from "./result.ts";

/** What the loop has done so far. The caller holds it, so it outlives a failure. */
export interface Transcript {
  readonly messages: Message[];
  readonly toolCalls: ToolCallRecord[];
  usage: Usage;
  lastReply?: Reply;
}
