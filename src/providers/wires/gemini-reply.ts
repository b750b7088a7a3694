import type { GenerateContentResponse, Part } from "@google/genai";
import type { Stop } from "../../core/model.ts";
import { type Draft, tokens } from "../draft.ts";
import { Fragments } from "../fragments.ts";
import type { Reader } from "../wire.ts";

const STOPS: Record<string, Stop> = {
  MAX_TOKENS: "length",
  CONTINUATION: "length",
  SAFETY: "refusal",
  RECITATION: "refusal",
  LANGUAGE: "refusal",
  BLOCKLIST: "refusal",
  PROHIBITED_CONTENT: "refusal",
  SPII: "refusal",
  IMAGE_SAFETY: "refusal",
  IMAGE_PROHIBITED_CONTENT: "refusal",
  IMAGE_RECITATION: "refusal",
  IMAGE_OTHER: "refusal",
  ESCALATION: "refusal",
  PUP_LIMITED_DISABLED: "refusal",
  OTHER: "refusal",
  MALFORMED_RESPONSE: "invalid",
  MISSING_THOUGHT_SIGNATURE: "invalid",
  MALFORMED_FUNCTION_CALL: "invalid",
  UNEXPECTED_TOOL_CALL: "invalid",
  TOO_MANY_TOOL_CALLS: "invalid",
};

/** A stream is a series of replies, of which the last has a finish reason. */
export function readGemini(draft: Draft): Reader {
  const fragments = new Fragments();
  const parts: Part[] = [];

  function readChunk({
    candidates,
    promptFeedback,
    usageMetadata: usage,
    modelVersion,
  }: GenerateContentResponse): void {
    draft.model = modelVersion ?? draft.model;
    const candidate = candidates?.[0];
    for (const part of candidate?.content?.parts ?? []) addPart(part);
    if (candidate?.finishReason) draft.setStop(candidate.finishReason, STOPS);
    if (promptFeedback?.blockReason) {
      draft.setStop(promptFeedback.blockReason, STOPS);
      draft.refuse();
    }
    if (!usage) return;
    draft.setUsage({
      input: tokens(usage.promptTokenCount) + tokens(usage.toolUsePromptTokenCount),
      output: tokens(usage.candidatesTokenCount) + tokens(usage.thoughtsTokenCount),
      cacheRead: usage.cachedContentTokenCount,
    });
  }

  function addPart(part: Part): void {
    const { text, thought, functionCall: call } = part;
    if (!thought) draft.addText(text);
    const last = parts.at(-1);
    if (call) parts.push({ ...part, functionCall: { ...call, args: draft.addCall(call.id, call.name, call.args) } });
    else if (!isPlainText(part)) parts.push(part);
    else if (last && isPlainText(last)) fragments.append(last, "text", text);
    else if (text) parts.push(part);
  }

  return {
    whole: readChunk,
    event: readChunk,
    finish() {
      fragments.join();
      if (parts.some((part) => part.thoughtSignature || part.functionCall?.id)) draft.echo = parts;
    },
  };
}

/** A part with a signature must go back as it came, so only the others are joined. */
function isPlainText(part: Part): boolean {
  return part.text !== undefined && !part.thought && !part.thoughtSignature;
}
