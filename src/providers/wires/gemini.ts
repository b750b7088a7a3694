import type { Content, GenerationConfig, Part, ThinkingConfig, ThinkingLevel, Tool } from "@google/genai";
import type { AssistantMessage, Media, Message, ToolMessage } from "../../core/message.ts";
import type { ModelRequest } from "../../core/model.ts";
import { effortFor } from "../effort.ts";
import { alternate } from "../history.ts";
import type { Target } from "../target.ts";
import { serverSentEvents, type Wire } from "../wire.ts";
import { readGemini } from "./gemini-reply.ts";

/** Google's Gemini API. */
export const wire: Wire = {
  media: /^(image\/(png|jpeg|webp|heic|heif)|application\/pdf|(audio|video)\/.+)$/,
  path(base, model, stream) {
    const root = /\/v1(beta1?|alpha)?(\/|$)/.test(base) ? base : `${base}/v1beta`;
    const method = stream ? "streamGenerateContent?alt=sse" : "generateContent";
    return `${root}/models/${encodeURIComponent(model.replace(/^models\//, ""))}:${method}`;
  },
  headers: (key): Record<string, string> => (key ? { "x-goog-api-key": key } : {}),
  body,
  framing: serverSentEvents,
  read: readGemini,
};

interface Body {
  contents: Content[];
  systemInstruction?: Content;
  tools?: Tool[];
  generationConfig: GenerationConfig;
}

/** The API wants a signature on each turn's first call, and takes this for a call that another model made. */
const UNSIGNED = "skip_thought_signature_validator";
/** Gemini 2 takes a number of tokens in place of a level. Gemini 4 refuses one. */
const THINKING_BUDGETS: Record<string, number> = { minimal: 1024, low: 1024, medium: 8192, high: 24576 };
/** What goes inside a tool's result, from Gemini 3 on. Other media can only follow it. */
const RESULT_MEDIA = /^(image\/(png|jpeg|webp)|application\/pdf)$/;

function body(request: ModelRequest, { model }: Target): Body {
  const { system, tools, format, messages, reasoningEffort } = request;
  const turns = messages.map((message, position) => ({
    role: message.role === "assistant" ? "model" : "user",
    content: toParts(message, messages[position - 1], model),
  }));
  const functionDeclarations = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: parameters,
  }));
  return {
    contents: alternate(turns).map(({ role, content }) => ({ role, parts: content })),
    systemInstruction: system ? { parts: [{ text: system }] } : undefined,
    tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
    generationConfig: {
      temperature: request.temperature,
      maxOutputTokens: request.maxTokens,
      responseMimeType: format && "application/json",
      responseJsonSchema: format?.type === "json_schema" ? format.schema : undefined,
      thinkingConfig: reasoningEffort ? toThinking(reasoningEffort, model) : undefined,
    },
  };
}

function toThinking(effort: string, model: string): ThinkingConfig {
  const level = effortFor("gemini", effort) ?? effort;
  return isGemini2(model) && Object.hasOwn(THINKING_BUDGETS, level)
    ? { thinkingBudget: effort === "none" ? 0 : THINKING_BUDGETS[level] }
    : { thinkingLevel: level.toUpperCase() as ThinkingLevel };
}

function isGemini2(model: string): boolean {
  return model.includes("gemini-2");
}

function toParts(message: Message, previous: Message | undefined, model: string): Part[] {
  if (message.role === "assistant") return toModelParts(message);
  if (message.role === "tool")
    return toResultParts(message, previous?.role === "assistant" ? toModelParts(previous) : [], model);
  return [...(message.media ?? []).map(toMediaPart), ...toTextParts(message.text)];
}

function toModelParts({ text, toolCalls, echo }: AssistantMessage): Part[] {
  if (Array.isArray(echo?.data)) return echo.data as Part[];
  const calls = toolCalls.map(({ name, input }, index) => ({
    functionCall: { name, args: input },
    thoughtSignature: index === 0 ? UNSIGNED : undefined,
  }));
  return [...toTextParts(text), ...calls];
}

/** Results pair with calls by order, and also by id where Gemini gave one. */
function toResultParts({ results }: ToolMessage, asked: Part[], model: string): Part[] {
  const ids = asked.flatMap(({ functionCall }) => (functionCall ? [functionCall.id] : []));
  const fitsInside = ({ mediaType }: Media): boolean => !isGemini2(model) && RESULT_MEDIA.test(mediaType);
  const responses = results.map(({ name, text, isError, media = [] }, index) => {
    const parts = media.some(fitsInside) ? media.filter(fitsInside).map(toMediaPart) : undefined;
    return {
      functionResponse: { id: ids[index], name, response: isError ? { error: text } : { output: text }, parts },
    };
  });
  const beside = results.flatMap(({ media = [] }) => media.filter((item) => !fitsInside(item)));
  return [...responses, ...beside.map(toMediaPart)];
}

function toTextParts(text: string): Part[] {
  return text ? [{ text }] : [];
}

function toMediaPart({ mediaType, data }: Media): Part {
  return { inlineData: { mimeType: mediaType, data } };
}
