import type {
  ContentBlock,
  Message,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from "@anthropic-ai/sdk/resources/messages/messages";
import type { Stop } from "../../core/model.ts";
import { isBlank } from "../../core/text.ts";
import type { Draft } from "../draft.ts";
import { Fragments } from "../fragments.ts";
import type { Reader } from "../wire.ts";

const STOPS: Record<string, Stop> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
  pause_turn: "pause",
  schema_enforcement_failed: "invalid",
};

interface Slot {
  readonly block: ContentBlock;
  /** A call's streamed arguments. */
  json?: string;
}

export function readAnthropic(draft: Draft): Reader {
  const fragments = new Fragments();
  const slots = new Map<number, Slot>();
  let usage: Partial<MessageDeltaUsage> = {};
  let stopReason: string | null | undefined;

  function readMessage(message: Message): void {
    draft.model = message.model;
    usage = { ...message.usage };
    stopReason = message.stop_reason;
    for (const [index, block] of (message.content ?? []).entries()) startBlock(index, block);
  }

  function startBlock(index: number, block: ContentBlock): void {
    slots.set(index, { block });
    if (block.type === "text") draft.addText(block.text);
  }

  function addDelta(slot: Slot | undefined, delta: RawContentBlockDelta): void {
    if (!slot) throw new TypeError("a delta has no block");
    const { block } = slot;
    if (delta.type === "input_json_delta") fragments.append(slot, "json", delta.partial_json);
    else if (delta.type === "text_delta" && block.type === "text") {
      fragments.append(block, "text", delta.text);
      draft.addText(delta.text);
    } else if (block.type === "thinking") {
      if (delta.type === "thinking_delta") fragments.append(block, "thinking", delta.thinking);
      if (delta.type === "signature_delta") block.signature = delta.signature;
    }
  }

  return {
    whole(message: Message) {
      readMessage(message);
      draft.isComplete = Array.isArray(message.content);
    },
    event(event: RawMessageStreamEvent) {
      if (event.type === "content_block_delta") addDelta(slots.get(event.index), event.delta);
      else if (event.type === "content_block_start") startBlock(event.index, event.content_block);
      else if (event.type === "message_start") readMessage(event.message);
      else if (event.type === "message_stop") draft.isComplete = draft.hasEnded = true;
      else if (event.type === "message_delta") {
        stopReason = event.delta.stop_reason ?? stopReason;
        // These counts are totals so far, and null where nothing changed.
        usage = { ...usage, ...Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, count]) => count)) };
      }
    },
    finish() {
      fragments.join();
      draft.setStop(stopReason ?? "", STOPS);
      draft.setUsage({
        uncached: usage.input_tokens,
        output: usage.output_tokens,
        cacheRead: usage.cache_read_input_tokens,
        cacheWrite: usage.cache_creation_input_tokens,
      });
      const blocks = [...slots.values()].flatMap(({ block, json }): ContentBlock[] => {
        if (block.type === "tool_use")
          return [{ ...block, input: draft.addCall(block.id, block.name, json || block.input) }];
        return block.type === "text" && isBlank(block.text ?? "") ? [] : [block];
      });
      if (blocks.some(({ type }) => type !== "text" && type !== "tool_use")) draft.echo = blocks;
    },
  };
}
