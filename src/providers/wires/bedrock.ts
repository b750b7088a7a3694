import type {
  ContentBlock,
  ConverseRequest,
  DocumentBlock,
  ImageBlock,
  ImageFormat,
  OutputConfig,
} from "@aws-sdk/client-bedrock-runtime";
import type { Media, Message } from "../../core/message.ts";
import type { ModelRequest } from "../../core/model.ts";
import { isBlank } from "../../core/text.ts";
import { escapeSegment } from "../aws/escape.ts";
import { effortFor } from "../effort.ts";
import { alternate, cachesMessages, isImage } from "../history.ts";
import { fitsStrictMode, schemaName } from "../strict-schema.ts";
import type { Target } from "../target.ts";
import { bearer, IMAGES_AND_PDF, type Wire } from "../wire.ts";
import { type OnTheWire, readBedrock } from "./bedrock-reply.ts";

/** Amazon Bedrock's Converse API. */
export const wire: Wire = {
  media: IMAGES_AND_PDF,
  path: (base, model, stream) => `${base}/model/${escapeSegment(model)}/${stream ? "converse-stream" : "converse"}`,
  headers: bearer,
  body,
  framing: async () => (await import("../framing/event-stream.ts")).splitEventStream,
  read: readBedrock,
};

type Block = OnTheWire<ContentBlock>;
type MediaBlock = { image: OnTheWire<ImageBlock> } | { document: OnTheWire<DocumentBlock> };

/** Other models refuse a request that has a cache point. */
const CACHES = /amazon\.nova|anthropic\.claude-(?!instant|v2|3-(haiku|sonnet|opus|5-sonnet))/;
const TAKES_RESULT_STATUS = /amazon\.nova|anthropic\.claude/;
const CACHE_POINT = { cachePoint: { type: "default" } } as const;

function body(request: ModelRequest, { model }: Target): OnTheWire<Omit<ConverseRequest, "modelId">> {
  const { system, tools, temperature, maxTokens } = request;
  const caches = request.cache && CACHES.test(model);
  const messages = alternate(toTurns(request.messages, model));
  // Nova takes no cache point after a tool result.
  if (caches && model.includes("anthropic.") && cachesMessages(request)) messages.at(-1)?.content.push(CACHE_POINT);
  const toolSpecs = tools.map(({ name, description, parameters }) => ({
    toolSpec: { name, description: description || undefined, inputSchema: { json: parameters } },
  }));
  return {
    system: isBlank(system) ? undefined : [{ text: system }, ...(caches ? [CACHE_POINT] : [])],
    messages,
    toolConfig: tools.length > 0 ? { tools: toolSpecs } : undefined,
    inferenceConfig: temperature === undefined && !maxTokens ? undefined : { temperature, maxTokens },
    outputConfig: outputConfig(request),
  };
}

function outputConfig({ format, reasoningEffort }: ModelRequest): OutputConfig | undefined {
  const isNative = format?.type === "json_schema" && fitsStrictMode(format.schema, "allowed");
  const jsonSchema = isNative ? { name: schemaName(format.name), schema: JSON.stringify(format.schema) } : undefined;
  if (!jsonSchema && !reasoningEffort) return undefined;
  const effort = effortFor("claude", reasoningEffort);
  return { effort, textFormat: jsonSchema && { type: "json_schema", structure: { jsonSchema } } };
}

function toTurns(messages: readonly Message[], model: string): { role: "user" | "assistant"; content: Block[] }[] {
  // As on Anthropic's own wire, only the reasoning that follows the last user message goes back.
  const lastQuestion = messages.findLastIndex(({ role }) => role === "user");
  let documents = 0;

  function toMediaBlock(media: Media): MediaBlock {
    const source = { bytes: media.data };
    if (isImage(media)) return { image: { format: media.mediaType.slice("image/".length) as ImageFormat, source } };
    // Names must be unique, and may hold few of the characters that file names do.
    const name = (media.name ?? "document")
      .replace(/[^A-Za-z0-9-]+/g, " ")
      .slice(0, 100)
      .trim();
    return { document: { format: "pdf", name: `${name} (${++documents})`.trim(), source } };
  }

  function toBlocks(message: Message, position: number): Block[] {
    if (message.role === "user") return [...(message.media ?? []).map(toMediaBlock), ...toTextBlocks(message.text)];
    if (message.role === "tool") {
      return message.results.map(({ callId, text, isError, media = [] }) => ({
        toolResult: {
          toolUseId: callId,
          content: [{ text: isBlank(text) ? "(no output)" : text }, ...media.map(toMediaBlock)],
          status: isError && TAKES_RESULT_STATUS.test(model) ? "error" : undefined,
        },
      }));
    }
    if (position > lastQuestion && Array.isArray(message.echo?.data)) return message.echo.data as unknown as Block[];
    const calls = message.toolCalls.map(({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } }));
    return [...toTextBlocks(message.text), ...calls];
  }

  return messages.map((message, position) => ({
    role: message.role === "assistant" ? "assistant" : "user",
    content: toBlocks(message, position),
  }));
}

function toTextBlocks(text: string): Block[] {
  return isBlank(text) ? [] : [{ text }];
}
