// Turns a scripted reply into a response, and reads the Chat Completions requests that axe sends. A reply is one of:
//   { text, calls: [[name, input]], finish, usage: [input, output] }   Chat Completions, streamed if that was asked
//   { status, headers, json } or { status, headers, body }             sent as it is
//   a function of (response, request)                                  which does as it likes; HANG does nothing

export const HANG = () => {};

export function failure(status, message = "scripted failure", headers = {}) {
  return { status, headers, json: { error: { message } } };
}

export async function respond(request, response, reply) {
  if (typeof reply === "function") return reply(response, request);
  if (reply.json === undefined && reply.body === undefined) return respond(request, response, chat(request, reply));
  response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
  response.end(reply.body ?? JSON.stringify(reply.json));
}

/** One event of a Chat Completions stream. */
export function chatEvent(delta, finish = null, rest = {}) {
  return `data: ${JSON.stringify({ model: "m", choices: [{ index: 0, delta, finish_reason: finish }], ...rest })}\n\n`;
}

let callCount = 0;

function chat(request, { text = null, calls = [], finish, usage: [input, output] = [10, 5] }) {
  const toolCalls = calls.map(([name, args], index) => ({
    index,
    id: `call_${callCount++}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const message = { role: "assistant", content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) };
  const reason = finish ?? (calls.length > 0 ? "tool_calls" : "stop");
  const usage = { prompt_tokens: input, completion_tokens: output };
  if (!request.body.stream) {
    return { json: { model: request.body.model, choices: [{ index: 0, message, finish_reason: reason }], usage } };
  }
  const body = `${chatEvent(message)}${chatEvent({}, reason, { usage })}data: [DONE]\n\n`;
  return { headers: { "content-type": "text/event-stream" }, body };
}

function textsOf(request, role) {
  return request.body.messages
    .filter((message) => message.role === role)
    .map(({ content }) => (Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content));
}

export const systemOf = (request) => textsOf(request, "system").join("");
export const userOf = (request) => textsOf(request, "user").at(-1);
export const toolResultsOf = (request) => textsOf(request, "tool");
export const toolNamesOf = (request) => (request.body.tools ?? []).map((tool) => tool.function.name);
