import type { ChatRequest, ChatResponse, Message as OllamaMessage, Tool, ToolCall } from "ollama";
import type { Media, Message } from "../../core/message.ts";
import type { ModelRequest, Stop } from "../../core/model.ts";
import type { Draft } from "../draft.ts";
import { effortFor } from "../effort.ts";
import { Fragments } from "../fragments.ts";
import { oncePerMessage } from "../history.ts";
import type { Target } from "../target.ts";
import { bearer, type Reader, type Wire } from "../wire.ts";

/** Ollama's own API, the only one of its four that can set the context size. */
export const wire: Wire = {
  media: /^image\/(png|jpeg|webp)$/,
  path: (base) => ollamaPath(base, "chat"),
  headers: bearer,
  body,
  framing: async () => (await import("../framing/lines.ts")).splitLines,
  read,
};

const STOPS: Record<string, Stop> = { length: "length" };

/** People give the address with or without the path of one of its APIs. */
export function ollamaPath(base: string, endpoint: string): string {
  return `${base.replace(/\/(api|api\/chat|v1)$/, "")}/api/${endpoint}`;
}

const wireForm = oncePerMessage(toMessages);

function body(request: ModelRequest, { model }: Target): ChatRequest & { truncate: false; shift: false } {
  const { system, tools, format, reasoningEffort } = request;
  const messages = request.messages.flatMap((message) => wireForm(message));
  return {
    model,
    messages: system ? [{ role: "system", content: system }, ...messages] : messages,
    tools:
      tools.length === 0
        ? undefined
        : tools.map(
            ({ name, description, parameters }): Tool => ({
              type: "function",
              function: { name, description, parameters },
            }),
          ),
    format: format && (format.type === "json_schema" ? format.schema : "json"),
    think: reasoningEffort === "none" ? false : (effortFor("ollama", reasoningEffort) as ChatRequest["think"]),
    options: { temperature: request.temperature, num_predict: request.maxTokens, num_ctx: request.numCtx },
    stream: request.stream,
    // Otherwise it drops the start of a long conversation without a word.
    truncate: false,
    shift: false,
  };
}

function toMessages(message: Message): (OllamaMessage & { tool_call_id?: string })[] {
  if (message.role === "user") return [{ role: "user", content: message.text, images: toImages(message.media) }];
  if (message.role === "tool") {
    return message.results.map(({ callId, name, text, media }) => ({
      role: "tool",
      content: text,
      tool_name: name,
      tool_call_id: callId,
      images: toImages(media),
    }));
  }
  const calls = message.toolCalls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
  const thinking = typeof message.echo?.data === "string" ? message.echo.data : undefined;
  return [{ role: "assistant", content: message.text, thinking, tool_calls: calls.length > 0 ? calls : undefined }];
}

function toImages(media: readonly Media[] = []): string[] | undefined {
  return media.length > 0 ? media.map(({ data }) => data) : undefined;
}

/** An unstreamed reply is a stream's last line, holding the whole message. */
function read(draft: Draft): Reader {
  const fragments = new Fragments();
  const reasoning = { thinking: "" };

  function readLine({ model, message, done, done_reason, prompt_eval_count, eval_count }: Partial<ChatResponse>): void {
    draft.addText(message?.content);
    fragments.append(reasoning, "thinking", message?.thinking);
    const calls: (ToolCall & { id?: string })[] = message?.tool_calls ?? [];
    for (const call of calls) draft.addCall(call.id, call.function.name, call.function.arguments);
    if (!done) return;
    draft.model = model;
    draft.setStop(done_reason ?? "stop", STOPS);
    draft.setUsage({ input: prompt_eval_count, output: eval_count });
    draft.hasEnded = true;
  }

  return {
    whole: readLine,
    event: readLine,
    finish() {
      fragments.join();
      draft.echo = reasoning.thinking || undefined;
    },
  };
}
