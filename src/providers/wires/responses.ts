import type {
  ResponseCreateParamsBase,
  ResponseFormatTextConfig,
  ResponseInputFile,
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
} from "openai/resources/responses/responses";
import type { ReasoningEffort } from "openai/resources/shared";
import type { Media, Message } from "../../core/message.ts";
import type { ModelRequest, ResponseFormat } from "../../core/model.ts";
import { withEnding } from "../base-url.ts";
import { dataUrl, isImage, oncePerMessage } from "../history.ts";
import { fitsStrictMode, schemaName } from "../strict-schema.ts";
import type { Target } from "../target.ts";
import { bearer, IMAGES_AND_PDF, serverSentEvents, type Wire } from "../wire.ts";
import { readResponses } from "./responses-reply.ts";

/** OpenAI's Responses API, used without its stored conversations. */
export const wire: Wire = {
  media: IMAGES_AND_PDF,
  path: (base) => withEnding(base || "/v1", "/responses"),
  headers: bearer,
  body,
  framing: serverSentEvents,
  read: readResponses,
};

/** The API refuses a lower limit. */
const MIN_OUTPUT_TOKENS = 16;

const wireForm = oncePerMessage(toItems);

function body(request: ModelRequest, { model }: Target): ResponseCreateParamsBase {
  const { system, tools, maxTokens, reasoningEffort } = request;
  const format = request.format && toFormat(request.format);
  const input = request.messages.flatMap((message) => wireForm(message));
  // JSON mode looks for the word "JSON" in the input, and not in the instructions.
  if (format?.type === "json_object") input.unshift({ role: "system", content: "Answer in JSON." });
  return {
    model,
    instructions: system || undefined,
    input,
    tools:
      tools.length === 0
        ? undefined
        : tools.map(({ name, description, parameters }) => ({
            type: "function",
            name,
            description,
            parameters,
            strict: false,
          })),
    temperature: request.temperature,
    max_output_tokens: maxTokens && Math.max(maxTokens, MIN_OUTPUT_TOKENS),
    reasoning: reasoningEffort ? { effort: reasoningEffort as ReasoningEffort } : undefined,
    text: format && { format },
    store: false,
    stream: request.stream || undefined,
  };
}

function toItems(message: Message): ResponseInputItem[] {
  if (message.role === "user") return [{ role: "user", content: toContent(message.text, message.media) }];
  if (message.role === "tool") {
    return message.results.map(({ callId, text, media }) => ({
      type: "function_call_output",
      call_id: callId,
      output: toContent(text, media),
    }));
  }
  if (Array.isArray(message.echo?.data)) return message.echo.data as unknown as ResponseInputItem[];
  const calls = message.toolCalls.map(
    ({ id, name, input }): ResponseInputItem => ({
      type: "function_call",
      call_id: id,
      name,
      arguments: JSON.stringify(input),
    }),
  );
  return message.text ? [{ role: "assistant", content: message.text }, ...calls] : calls;
}

type Part = ResponseInputText | ResponseInputImage | ResponseInputFile;

function toContent(text: string, media: readonly Media[] = []): string | Part[] {
  if (media.length === 0) return text;
  return [...media.map(toPart), ...(text ? [{ type: "input_text", text } as const] : [])];
}

function toPart(media: Media): Part {
  if (isImage(media)) return { type: "input_image", image_url: dataUrl(media), detail: "auto" };
  return { type: "input_file", filename: media.name ?? "file.pdf", file_data: dataUrl(media) };
}

function toFormat(format: ResponseFormat): ResponseFormatTextConfig | undefined {
  if (format.type === "json_object") return { type: "json_object" };
  const { name, schema } = format;
  if (schema.type !== "object") return undefined;
  return { type: "json_schema", name: schemaName(name), schema, strict: fitsStrictMode(schema, "refused") };
}
