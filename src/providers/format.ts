import { tryParseJson } from "../core/json.ts";
import type { Model, ModelRequest, ResponseFormat } from "../core/model.ts";
import { ProviderError } from "./error.ts";
import { watchCall } from "./retry.ts";
import type { Target } from "./target.ts";

const ABOUT_FORMAT = /schema|format|grammar|structured|output_?config|json.?(mode|object)|mime.?type/i;

/**
 * Asks for the format in the system prompt, since many servers ignore the native parameter without a word.
 * The parameter is sent too, and each refusal weakens it: support differs by model, and no list of it stays true.
 */
export function withFormat(model: Model, target: Target): Model {
  let refusals = 0;
  return async (request, outer) => {
    const { call, isFinal } = watchCall(outer);
    const { format } = request;
    if (!format) return model(request, call);
    const system = [request.system, instruction(format, request.tools.length > 0)].filter(Boolean).join("\n\n---\n\n");
    for (const native of wouldBlockTools(request, target) ? [] : nativeForms(format).slice(refusals)) {
      try {
        return await model({ ...request, system, format: native }, call);
      } catch (error) {
        if (!isAboutFormat(error) || isFinal()) throw error;
        refusals++;
      }
    }
    return model({ ...request, system, format: undefined }, call);
  };
}

/** Strongest first. */
function nativeForms(format: ResponseFormat): ResponseFormat[] {
  return format.type === "json_schema" && format.schema.type === "object"
    ? [format, { type: "json_object" }]
    : [format];
}

function isAboutFormat(error: unknown): boolean {
  if (!(error instanceof ProviderError)) return false;
  // Ollama and llama.cpp answer 500 to a schema that they cannot turn into a grammar.
  if (error.status === 500) return /json.?schema|grammar/i.test(error.detail);
  return error.kind === "request" && ABOUT_FORMAT.test(error.detail);
}

function instruction(format: ResponseFormat, hasTools: boolean): string {
  const opening = `## Response Format\n\nYour ${hasTools ? "final answer, after any tool calls," : "answer"} must be`;
  const alone = "with no other text and no code fence";
  if (format.type === "json_object") return `${opening} one JSON object, ${alone}.`;
  return `${opening} JSON that matches this JSON Schema, ${alone}:\n\n${JSON.stringify(format.schema)}`;
}

/**
 * Local servers enforce a format on every token, which leaves the model no way to call a tool.
 * That no longer matters once it has answered in prose and is being asked to correct itself.
 */
function wouldBlockTools({ tools, messages }: ModelRequest, { vendor }: Target): boolean {
  if (tools.length === 0 || !vendor.isGeneric) return false;
  const previous = messages.at(-2);
  const isRepair =
    previous?.role === "assistant" && previous.toolCalls.length === 0 && tryParseJson(previous.text) === undefined;
  return !isRepair;
}
