import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsBase,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { AssistantMessage, Media, Message } from "../../core/message.ts";
import type { ModelRequest, ResponseFormat } from "../../core/model.ts";
import { withEnding } from "../base-url.ts";
import { cachesMessages, dataUrl, isImage, oncePerMessage } from "../history.ts";
import { fitsStrictMode, schemaName } from "../strict-schema.ts";
import type { Target } from "../target.ts";
import { bearer, CACHED, IMAGES_AND_PDF, serverSentEvents, type Wire } from "../wire.ts";
import { type ChatEcho, readChat } from "./chat-reply.ts";

/** OpenAI's Chat Completions, which most other vendors and local servers speak too. */
export const wire: Wire = {
  media: IMAGES_AND_PDF,
  path: (base) => withEnding(base || "/v1", "/chat/completions"),
  headers: bearer,
  body,
  framing: serverSentEvents,
  read: readChat,
};

type Body = ChatCompletionCreateParamsBase;

/** Gemini's compatible endpoint wants a signature on each turn's first call, and takes this for another model's. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

/** These refuse a call with no reasoning, as another model's is. Hosts that refuse the field name them otherwise. */
const NEEDS_REASONING = /^(deepseek-(?!r1)|kimi-)/i;

const wireForm = oncePerMessage(toMessages);

function body(request: ModelRequest, target: Target): Body {
  const { system, tools, stream, maxTokens } = request;
  const messages = request.messages.flatMap((message) => wireForm(message, target));
  // OpenAI's reasoning models refuse the old name, and many other servers silently ignore the new one.
  const knowsOldName = target.vendor.isGeneric && !/^(gpt-\d|o\d)/.test(target.model);
  const isOpenRouter = target.provider === "openrouter";
  // The other vendors behind it cache unasked.
  const caches = request.cache && isOpenRouter && target.model.includes("anthropic/");
  const instructions = caches ? [{ type: "text" as const, text: system, ...CACHED }] : system;
  const effort = request.reasoningEffort as Body["reasoning_effort"];
  return {
    model: target.model,
    messages: system ? [{ role: "system", content: instructions }, ...messages] : messages,
    tools:
      tools.length === 0
        ? undefined
        : tools.map(({ name, description, parameters }) => ({
            type: "function",
            function: { name, description, parameters },
          })),
    temperature: request.temperature,
    ...(knowsOldName ? { max_tokens: maxTokens } : { max_completion_tokens: maxTokens }),
    ...(effort && (isOpenRouter ? { reasoning: { effort } } : { reasoning_effort: effort })),
    response_format: request.format && toFormat(request.format),
    ...(stream && { stream, stream_options: { include_usage: true } }),
    ...(caches && cachesMessages(request) && CACHED),
  };
}

function toMessages(message: Message, target: Target): ChatCompletionMessageParam[] {
  if (message.role === "user") return [toUser(message.text, message.media ?? [])];
  if (message.role === "assistant") return [toAssistant(message, target)];
  const results = message.results.map(
    ({ callId, text }): ChatCompletionMessageParam => ({ role: "tool", tool_call_id: callId, content: text }),
  );
  // A tool message holds only text.
  const media = message.results.flatMap((result) => result.media ?? []);
  return media.length === 0 ? results : [...results, toUser("These files belong to the tool results above.", media)];
}

function toUser(text: string, media: readonly Media[]): ChatCompletionMessageParam {
  if (media.length === 0) return { role: "user", content: text };
  return { role: "user", content: [...media.map(toPart), ...(text ? [{ type: "text", text } as const] : [])] };
}

function toPart(media: Media): ChatCompletionContentPart {
  if (isImage(media)) return { type: "image_url", image_url: { url: dataUrl(media) } };
  return { type: "file", file: { filename: media.name ?? "file.pdf", file_data: dataUrl(media) } };
}

function toAssistant(
  { text, toolCalls, echo }: AssistantMessage,
  { baseUrl, model }: Target,
): ChatCompletionMessageParam {
  const own = echo?.data as ChatEcho | null | undefined;
  const extras = own?.calls ?? (baseUrl.pathname.includes("/v1beta/openai") ? [UNSIGNED] : []);
  const calls = toolCalls.map(({ id, name, input }, index) => ({
    id,
    type: "function" as const,
    function: { name, arguments: JSON.stringify(input) },
    extra_content: extras[index] ?? undefined,
  }));
  return {
    role: "assistant",
    content: text || null,
    tool_calls: calls.length > 0 ? calls : undefined,
    ...own?.reasoning,
    ...(NEEDS_REASONING.test(model) && { reasoning_content: own?.reasoning.reasoning_content || " " }),
  };
}

function toFormat(format: ResponseFormat): Body["response_format"] {
  if (format.type === "json_object") return { type: "json_object" };
  const { name, schema } = format;
  if (schema.type !== "object") return undefined;
  return {
    type: "json_schema",
    json_schema: { name: schemaName(name), schema, strict: fitsStrictMode(schema, "refused") },
  };
}
