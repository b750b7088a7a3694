import type { Reply } from "../core/model.ts";
import { fromText, type RecordedReply, toText } from "./format.ts";
import { mapStrings } from "./request.ts";

/** Call ids and signed reasoning are dropped. They matter only to the provider, and would change at each recording. */
export function storeReply(reply: Reply, hide: (text: string) => string): RecordedReply {
  const { message, usage } = reply;
  const calls = message.toolCalls.map(({ name, input, malformed }) => ({
    tool: name,
    input: mapStrings(input, hide),
    malformed: malformed === undefined ? undefined : toText(hide(malformed)),
  }));
  return {
    text: toText(hide(message.text)),
    calls: calls.length > 0 ? calls : undefined,
    model: hide(reply.model),
    stop: reply.stop,
    stop_reason: reply.stopReason,
    input_tokens: usage.input,
    output_tokens: usage.output,
    cache_read_tokens: usage.cacheRead || undefined,
    cache_write_tokens: usage.cacheWrite || undefined,
    cache_status: reply.cacheStatus,
    cost: reply.cost,
  };
}

export function restoreReply(stored: RecordedReply, turn: number, show: (text: string) => string): Reply {
  const toolCalls = (stored.calls ?? []).map(({ tool, input, malformed }, index) => ({
    id: `call_${turn}_${index}`,
    name: tool,
    input: mapStrings(input, show),
    malformed: malformed === undefined ? undefined : show(fromText(malformed)),
  }));
  return {
    message: { role: "assistant", text: show(fromText(stored.text)), toolCalls },
    model: show(stored.model),
    stop: stored.stop,
    stopReason: stored.stop_reason,
    usage: {
      input: stored.input_tokens,
      output: stored.output_tokens,
      cacheRead: stored.cache_read_tokens ?? 0,
      cacheWrite: stored.cache_write_tokens ?? 0,
    },
    cost: stored.cost,
    cacheStatus: stored.cache_status,
  };
}
