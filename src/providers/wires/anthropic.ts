import type {
  ContentBlockParam,
  DocumentBlockParam,
  ImageBlockParam,
  MessageCreateParamsBase,
  OutputConfig,
  TextBlockParam,
  Tool,
} from "@anthropic-ai/sdk/resources/messages/messages";
import type { Media, Message } from "../../core/message.ts";
import type { ModelRequest } from "../../core/model.ts";
import { isBlank } from "../../core/text.ts";
import { withEnding } from "../base-url.ts";
import { effortFor } from "../effort.ts";
import { alternate, cachesMessages, isImage, oncePerMessage } from "../history.ts";
import { fitsStrictMode } from "../strict-schema.ts";
import type { Target } from "../target.ts";
import { CACHED, IMAGES_AND_PDF, serverSentEvents, type Wire } from "../wire.ts";
import { readAnthropic } from "./anthropic-reply.ts";

/** Anthropic's Messages API. */
export const wire: Wire = {
  media: IMAGES_AND_PDF,
  path: (base) => `${withEnding(base.replace(/\/v1\/messages$/, ""), "/v1")}/messages`,
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),
  body,
  framing: serverSentEvents,
  read: readAnthropic,
};

/** The API has no default of its own. */
export const DEFAULT_MAX_TOKENS = 16384;

const withThinking = oncePerMessage((message) => toBlocks(message, true));
const withoutThinking = oncePerMessage((message) => toBlocks(message, false));

function body(request: ModelRequest, { model }: Target): MessageCreateParamsBase & { temperature?: number } {
  const { system, tools, cache } = request;
  // Thinking is signed over all that came before it, and a session's system prompt may have changed since.
  // The API needs only the thinking that follows the last user message.
  const lastQuestion = request.messages.findLastIndex(({ role }) => role === "user");
  const messages = alternate(
    request.messages.map((message, position) => ({
      role: message.role === "assistant" ? ("assistant" as const) : ("user" as const),
      content: (position > lastQuestion ? withThinking : withoutThinking)(message),
    })),
  );
  const last = messages.at(-1);
  if (last && cachesMessages(request)) {
    last.content = last.content.map((block, index, all) =>
      index === all.length - 1 ? { ...block, ...CACHED } : block,
    );
  }
  return {
    model,
    max_tokens: request.maxTokens ?? DEFAULT_MAX_TOKENS,
    system: isBlank(system) ? undefined : [{ type: "text", text: system, ...(cache && CACHED) }],
    messages,
    tools:
      tools.length === 0
        ? undefined
        : tools.map(({ name, description, parameters }) => ({
            name,
            description,
            input_schema: parameters as Tool.InputSchema,
          })),
    temperature: request.temperature,
    output_config: outputConfig(request),
    stream: request.stream || undefined,
  };
}

function outputConfig({ reasoningEffort, format }: ModelRequest): OutputConfig | undefined {
  const schema = format?.type === "json_schema" && fitsStrictMode(format.schema, "allowed") ? format.schema : undefined;
  if (!reasoningEffort && !schema) return undefined;
  const effort = effortFor("claude", reasoningEffort) as OutputConfig["effort"];
  return { effort, format: schema && { type: "json_schema", schema } };
}

function toBlocks(message: Message, keepsThinking: boolean): ContentBlockParam[] {
  if (message.role === "user") return [...(message.media ?? []).map(toMediaBlock), ...toTextBlocks(message.text)];
  if (message.role === "tool") {
    return message.results.map(({ callId, text, isError, media = [] }) => ({
      type: "tool_result",
      tool_use_id: callId,
      content:
        media.length > 0 ? [...toTextBlocks(text), ...media.map(toMediaBlock)] : isBlank(text) ? "(no output)" : text,
      is_error: isError || undefined,
    }));
  }
  if (keepsThinking && Array.isArray(message.echo?.data)) return message.echo.data as unknown as ContentBlockParam[];
  const calls = message.toolCalls.map(({ id, name, input }) => ({ type: "tool_use" as const, id, name, input }));
  return [...toTextBlocks(message.text), ...calls];
}

/** The API refuses a blank block. */
function toTextBlocks(text: string): TextBlockParam[] {
  return isBlank(text) ? [] : [{ type: "text", text }];
}

function toMediaBlock(media: Media): ImageBlockParam | DocumentBlockParam {
  const { mediaType, data } = media;
  if (isImage(media)) return { type: "image", source: { type: "base64", media_type: mediaType as "image/png", data } };
  return { type: "document", source: { type: "base64", media_type: "application/pdf", data } };
}
