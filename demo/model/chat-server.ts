import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import * as v from "valibot";
import { messageOf } from "../../src/core/errors.ts";

const requestSchema = v.object({
  messages: v.array(v.object({ role: v.string(), content: v.string("this model reads only text") })),
  tools: v.optional(v.pipe(v.array(v.unknown()), v.empty("this model cannot call tools"))),
  max_tokens: v.optional(v.number()),
  max_completion_tokens: v.optional(v.number()),
  stream: v.optional(v.boolean()),
});

export type Messages = v.InferOutput<typeof requestSchema>["messages"];

export interface Generation {
  readonly finish: "stop" | "length";
  readonly inputTokens: number;
  readonly outputTokens: number;
}

/** Hands the answer to `write` piece by piece, and gives up once that returns false. */
export type Generate = (messages: Messages, maxTokens: number, write: (text: string) => boolean) => Promise<Generation>;

/** The part of OpenAI's Chat Completions API that an agent without tools uses. */
export async function serveChat(model: string, generate: Generate, port = 0): Promise<{ url: string; server: Server }> {
  const server = createServer((request, response) => {
    answer(model, generate, request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { error: { message: messageOf(error) } });
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, server };
}

async function answer(
  model: string,
  generate: Generate,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { messages, stream, max_tokens, max_completion_tokens } = v.parse(requestSchema, await json(request));
  function sendEvent(choice: object, usage?: object): void {
    if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(`data: ${JSON.stringify({ model, choices: [{ index: 0, ...choice }], usage })}\n\n`);
  }

  let content = "";
  const result = await generate(messages, max_completion_tokens ?? max_tokens ?? Infinity, (text) => {
    content += text;
    if (stream) sendEvent({ delta: { content: text } });
    return !response.destroyed;
  });

  const usage = { prompt_tokens: result.inputTokens, completion_tokens: result.outputTokens };
  if (stream) {
    sendEvent({ delta: {}, finish_reason: result.finish }, usage);
    response.end("data: [DONE]\n\n");
  } else {
    const choice = { index: 0, message: { role: "assistant", content }, finish_reason: result.finish };
    sendJson(response, 200, { model, choices: [choice], usage });
  }
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
