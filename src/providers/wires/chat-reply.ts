import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { CompletionUsage } from "openai/resources/completions";
import type { Stop } from "../../core/model.ts";
import { type Draft, tokens } from "../draft.ts";
import { Fault } from "../fault.ts";
import { Fragments } from "../fragments.ts";
import type { Reader } from "../wire.ts";

const STOPS: Record<string, Stop> = {
  length: "length",
  model_length: "length",
  model_context_window_exceeded: "length",
  content_filter: "refusal",
  sensitive: "refusal",
};
/** The finish reasons by which OpenRouter, DeepSeek and Z.ai say that they broke off. */
const FAILURES = new Set<unknown>(["error", "aborted", "insufficient_system_resource", "network_error"]);

/** What other vendors add to OpenAI's message, and need back. */
export interface ChatEcho {
  readonly reasoning: Reasoning;
  /** Each call's `extra_content`. */
  readonly calls?: unknown[];
}

interface Reasoning {
  reasoning_content?: string;
  reasoning_details?: ReasoningDetail[];
}

interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string;
}

type CallDelta = Partial<ChatCompletionChunk.Choice.Delta.ToolCall> & { extra_content?: unknown };

interface Delta extends Reasoning, Pick<ChatCompletionChunk.Choice.Delta, "refusal"> {
  content?: string | { type: string; text?: string }[] | null;
  tool_calls?: CallDelta[];
}

interface Chunk extends Pick<ChatCompletionChunk, "model"> {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[];
  usage?: CompletionUsage & { cost?: number; is_byok?: boolean; cost_details?: { upstream_inference_cost?: number } };
}

interface Call {
  id?: string;
  name?: string;
  arguments?: unknown;
  extra?: unknown;
}

/** An unstreamed reply is read as a stream of one chunk. */
export function readChat(draft: Draft): Reader {
  const fragments = new Fragments();
  const reasoning: Reasoning = {};
  const calls: Call[] = [];
  const callsByIndex = new Map<number, Call>();
  let isRefusal = false;
  let hasSpoken = false;

  function readChunk(chunk: Chunk, isWhole: boolean): void {
    draft.model = chunk.model || draft.model;
    if (chunk.usage) readUsage(chunk.usage, draft);
    const choice = chunk.choices?.[0];
    if (!choice) return;
    if (choice.error || FAILURES.has(choice.finish_reason)) {
      const error = choice.error ?? { message: "the model failed while answering", code: choice.finish_reason };
      throw new Fault({ type: "reported", error });
    }
    const delta = isWhole ? choice.message : choice.delta;
    if (delta) readDelta(delta, isWhole);
    else if (isWhole) return;
    if (choice.finish_reason || isWhole) draft.setStop(choice.finish_reason ?? "", STOPS);
  }

  function readDelta(delta: Delta, isWhole: boolean): void {
    if (!Array.isArray(delta.content)) draft.addText(delta.content);
    else for (const part of delta.content) if (part.type === "text") draft.addText(part.text);
    if (delta.content || delta.tool_calls?.length) hasSpoken = true;
    if (delta.refusal) isRefusal = true;
    fragments.append(reasoning, "reasoning_content", delta.reasoning_content);
    if (delta.reasoning_details) for (const detail of delta.reasoning_details) addDetail(detail, isWhole);
    if (delta.tool_calls) for (const call of delta.tool_calls) addToCall(call, isWhole);
  }

  function addDetail(detail: ReasoningDetail, isWhole: boolean): void {
    reasoning.reasoning_details ??= [];
    const last = reasoning.reasoning_details.at(-1);
    const continues =
      !isWhole && last?.type === detail.type && last?.index === detail.index && detail.type !== "reasoning.encrypted";
    if (!last || !continues) return void reasoning.reasoning_details.push({ ...detail });
    fragments.append(last, "text", detail.text);
    fragments.append(last, "summary", detail.summary);
    if (detail.signature) last.signature = detail.signature;
  }

  function addToCall({ index, id, function: part, extra_content }: CallDelta, isWhole: boolean): void {
    const hasIndex = typeof index === "number";
    let call = hasIndex ? callsByIndex.get(index) : calls.at(-1);
    // Gemini leaves out the index, and some servers give every call the same one.
    const startsAnother = part?.name && call?.name && (id ? id !== call.id : !hasIndex);
    if (!call || isWhole || startsAnother) {
      call = {};
      calls.push(call);
      if (hasIndex) callsByIndex.set(index, call);
    }
    call.id ||= id;
    call.name ||= part?.name;
    call.extra ??= extra_content;
    if (typeof part?.arguments === "string") fragments.append(call, "arguments", part.arguments);
    else call.arguments ??= part?.arguments;
  }

  return {
    whole: (body: Chunk) => readChunk(body, true),
    event: (chunk: Chunk) => readChunk(chunk, false),
    done() {
      draft.hasEnded = true;
      // Some servers never give a finish reason.
      if (hasSpoken) draft.isComplete = true;
    },
    finish() {
      fragments.join();
      if (isRefusal) draft.refuse();
      for (const call of calls) draft.addCall(call.id, call.name, call.arguments);
      const extras = calls.some((call) => call.extra) && { calls: calls.map((call) => call.extra ?? null) };
      if (extras || Object.keys(reasoning).length > 0) draft.echo = { reasoning, ...extras } satisfies ChatEcho;
    },
  };
}

function readUsage(usage: NonNullable<Chunk["usage"]>, draft: Draft): void {
  const details = usage.prompt_tokens_details;
  draft.setUsage({
    input: usage.prompt_tokens,
    // Some vendors count reasoning only in the total.
    output: Math.max(tokens(usage.completion_tokens), tokens(usage.total_tokens) - tokens(usage.prompt_tokens)),
    cacheRead: details?.cached_tokens,
    cacheWrite: details?.cache_write_tokens,
  });
  // With the user's own upstream key, OpenRouter's figure is only its fee.
  const upstream = usage.is_byok ? (usage.cost_details?.upstream_inference_cost ?? 0) : 0;
  if (typeof usage.cost === "number") draft.setCost(usage.cost + upstream);
}
