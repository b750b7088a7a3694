import { tryParseJson } from "../core/json.ts";
import type { Model, ModelRequest, ResponseFormat } from "../core/model.ts";
import { ProviderError } from "./error.ts";
import type { Target } from "./target.ts";

const ABOUT_FORMAT = /schema|format|grammar|structured|output_?config|json.?(mode|object)|mime.?type/i;

/**
 * Asks for the format in the system prompt, since many servers ignore the native parameter without a word.
 * The parameter is sent too, until the provider refuses it: support differs by model, and no list of it stays true.
 */
export function withFormat(model: Model, target: Target): Model {
  let wasRefused = false;
  return async (request, call) => {
    const { format } = request;
    if (!format) return model(request, call);
    const system = [request.system, instruction(format, request.tools.length > 0)].filter(Boolean).join("\n\n---\n\n");
    if (!wasRefused && !wouldBlockTools(request, target)) {
      try {
        return await model({ ...request, system }, call);
      } catch (error) {
        if (!(error instanceof ProviderError && error.kind === "request" && ABOUT_FORMAT.test(error.detail)))
          throw error;
        wasRefused = true;
      }
    }
    return model({ ...request, system, format: undefined }, call);
  };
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
