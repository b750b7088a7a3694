import type {
  ContentBlock,
  ContentBlockDelta,
  ConverseResponse,
  ConverseStreamOutput,
  TokenUsage,
} from "@aws-sdk/client-bedrock-runtime";
import { concatBytes } from "../../core/bytes.ts";
import type { Stop } from "../../core/model.ts";
import { isBlank } from "../../core/text.ts";
import type { Codec } from "../../host/host.ts";
import { asText, type Draft } from "../draft.ts";
import { Fragments } from "../fragments.ts";
import type { Reader } from "../wire.ts";

/** The SDK's types hold bytes where the JSON holds base64. */
export type OnTheWire<T> = T extends Uint8Array
  ? string
  : unknown extends T
    ? T
    : T extends object
      ? {
          [Key in keyof T]: Key extends "input" | "json" | "additionalModelRequestFields" ? unknown : OnTheWire<T[Key]>;
        }
      : T;

const STOPS: Record<string, Stop> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  guardrail_intervened: "refusal",
  content_filtered: "refusal",
  malformed_model_output: "invalid",
  malformed_tool_use: "invalid",
};

/** One content block, while it is being read. */
interface Slot {
  text?: string;
  toolUseId?: string;
  name?: string;
  input?: unknown;
  reasoning?: string;
  signature?: string;
  /** Each piece is base64 with its own padding, so they cannot be joined as text. */
  redacted?: string[];
}

export function readBedrock(draft: Draft, codec: Codec): Reader {
  const fragments = new Fragments();
  const slots = new Map<number | undefined, Slot>();

  function slotAt(index: number | undefined): Slot {
    const slot = slots.get(index) ?? {};
    slots.set(index, slot);
    return slot;
  }

  function addDelta(slot: Slot, { text, toolUse, reasoningContent }: Partial<OnTheWire<ContentBlockDelta>>): void {
    draft.addText(text);
    fragments.append(slot, "text", text);
    fragments.append(slot, "input", toolUse?.input);
    fragments.append(slot, "reasoning", reasoningContent?.text);
    fragments.append(slot, "signature", reasoningContent?.signature);
    if (!reasoningContent?.redactedContent) return;
    slot.redacted ??= [];
    slot.redacted.push(asText(reasoningContent.redactedContent));
  }

  function toBlocks({
    text = "",
    toolUseId,
    name,
    input,
    reasoning,
    signature,
    redacted,
  }: Slot): OnTheWire<ContentBlock>[] {
    if (toolUseId || name || input)
      return [{ toolUse: { toolUseId, name, input: draft.addCall(toolUseId, name, input) } }];
    if (redacted) {
      const bytes = concatBytes(redacted.map((piece) => codec.fromBase64(piece)));
      return [{ reasoningContent: { redactedContent: codec.toBase64(bytes) } }];
    }
    if (reasoning || signature) return [{ reasoningContent: { reasoningText: { text: reasoning ?? "", signature } } }];
    return isBlank(text) ? [] : [{ text }];
  }

  return {
    whole({ output, stopReason, usage }: OnTheWire<ConverseResponse>) {
      if (!output?.message) return;
      for (const [index, { text, toolUse, reasoningContent }] of (output.message.content ?? []).entries()) {
        const { reasoningText, redactedContent } = reasoningContent ?? {};
        slots.set(index, {
          ...toolUse,
          text,
          reasoning: reasoningText?.text,
          signature: reasoningText?.signature,
          redacted: redactedContent ? [asText(redactedContent)] : undefined,
        });
        draft.addText(text);
      }
      draft.setStop(stopReason ?? "", STOPS);
      readUsage(usage, draft);
    },
    event({
      contentBlockStart: start,
      contentBlockDelta: delta,
      messageStop,
      metadata,
    }: OnTheWire<ConverseStreamOutput>) {
      if (delta) addDelta(slotAt(delta.contentBlockIndex), delta.delta ?? {});
      else if (start) Object.assign(slotAt(start.contentBlockIndex), start.start?.toolUse);
      else if (messageStop) draft.setStop(messageStop.stopReason ?? "", STOPS);
      else if (metadata) {
        readUsage(metadata.usage, draft);
        draft.hasEnded = true;
      }
    },
    finish() {
      fragments.join();
      const blocks = [...slots.values()].flatMap(toBlocks);
      if (blocks.some((block) => block.reasoningContent)) draft.echo = blocks;
    },
  };
}

function readUsage(usage: TokenUsage | undefined, draft: Draft): void {
  draft.setUsage({
    uncached: usage?.inputTokens,
    output: usage?.outputTokens,
    cacheRead: usage?.cacheReadInputTokens,
    cacheWrite: usage?.cacheWriteInputTokens,
  });
}
