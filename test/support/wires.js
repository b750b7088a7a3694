// Scripted replies on each of the six wires, for a World's mock provider:
//   world.agent("", { model: WIRES.gemini });
//   world.reply(say({ calls: [["read_file", { path: "a" }]] }), say({ text: "done" }));
// A script is { text, calls: [[name, input, id]], isCutOff, usage: [input, output], signature }.
// With `signature`, the reply holds reasoning signed with it, in the wire's own form.
import { EventStreamCodec } from "@smithy/eventstream-codec";
import { CANARY } from "./world.js";

/** A model string that speaks each wire in a World. Bedrock also needs AWS_ENV. */
export const WIRES = {
  anthropic: "anthropic/m",
  chat: "openai/m",
  responses: "opencode/gpt-m",
  ollama: "ollama/m",
  bedrock: "bedrock/m",
  gemini: "google/m",
};

export const AWS_ENV = {
  AWS_REGION: "eu-west-1",
  AWS_ACCESS_KEY_ID: "AKIDTEST",
  AWS_SECRET_ACCESS_KEY: `${CANARY}aws`,
};

export function wireOf({ url }) {
  const endings = {
    anthropic: "/messages",
    chat: "/chat/completions",
    responses: "/responses",
    ollama: "/api/chat",
    bedrock: "/converse",
    gemini: "enerateContent",
  };
  return Object.keys(endings).find((wire) => url.includes(endings[wire]));
}

export function isStreamed({ url, body }) {
  return body.stream === true || /converse-stream|streamGenerateContent/.test(url);
}

/** A reply for `world.reply` that answers on the request's own wire. */
export function say(script) {
  return (response, request) => {
    const { type, frames } = encodeReply(wireOf(request), isStreamed(request), script);
    response.writeHead(200, { "content-type": type }).end(Buffer.concat(frames));
  };
}

let callCount = 0;

/** Gives the content type and the body, as one frame for each event. Text and arguments come in several events. */
export function encodeReply(wire, stream, script) {
  const { whole, events } = replyOf(wire, script);
  return frameReply(wire, stream ? events : [whole], stream);
}

/** A reply's JSON, both `whole` and as `events`. */
export function replyOf(wire, { text = "", calls = [], usage = [10, 5], ...rest }) {
  const named = calls.map(([name, input, id = `call_${callCount++}`]) => ({
    id,
    name,
    input,
    json: JSON.stringify(input),
  }));
  return REPLIES[wire]({ text, calls: named, input: usage[0], output: usage[1], ...rest });
}

export function frameReply(wire, events, stream) {
  if (!stream) return { type: "application/json", frames: events.map((event) => Buffer.from(JSON.stringify(event))) };
  const type = { ollama: "application/x-ndjson", bedrock: "application/vnd.amazon.eventstream" }[wire];
  return { type: type ?? "text/event-stream", frames: events.map((event) => encodeEvent(wire, event)) };
}

/** Bedrock's events are `{ <type>: payload }`. */
export function encodeEvent(wire, event) {
  if (wire === "bedrock") {
    const [[type, payload]] = Object.entries(event);
    const kind = type.endsWith("Exception") ? "exception" : "event";
    return awsFrame({ ":message-type": kind, [`:${kind}-type`]: type, ":content-type": "application/json" }, payload);
  }
  if (wire === "ollama") return Buffer.from(`${JSON.stringify(event)}\n`);
  const data = `data: ${typeof event === "string" ? event : JSON.stringify(event)}`;
  return Buffer.from(
    wire === "gemini"
      ? `${data}\r\n\r\n`
      : `${typeof event.type === "string" ? `event: ${event.type}\n` : ""}${data}\n\n`,
  );
}

const awsCodec = new EventStreamCodec((bytes) => Buffer.from(bytes).toString(), Buffer.from);

/** Encoded by the AWS SDK's own codec. A header is a string, or the codec's `{ type, value }`. */
export function awsFrame(headers, payload) {
  const typed = Object.entries(headers).map(([name, value]) => [name, value.type ? value : { type: "string", value }]);
  return Buffer.from(
    awsCodec.encode({ headers: Object.fromEntries(typed), body: Buffer.from(JSON.stringify(payload) ?? "") }),
  );
}

/** An overload, as each wire reports one inside a stream. */
export const STREAM_ERRORS = {
  anthropic: { type: "error", error: { type: "overloaded_error", message: "too busy" } },
  chat: { error: { code: 502, message: "too busy" } },
  responses: { type: "response.failed", response: { error: { code: "server_error", message: "too busy" } } },
  ollama: { error: "too busy" },
  bedrock: { serviceUnavailableException: { message: "too busy" } },
  gemini: { error: { code: 503, status: "UNAVAILABLE", message: "too busy" } },
};

function halves(text) {
  const characters = Array.from(text);
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter(Boolean);
}

const when = (condition, ...items) => (condition ? items : []);

/** What an item of a Responses stream holds when it is announced. */
const UNFINISHED = {
  reasoning: { encrypted_content: undefined },
  message: { content: [{ type: "output_text", text: "" }] },
  function_call: { arguments: "" },
};

const REPLIES = {
  anthropic({ text, calls, input, output, isCutOff, signature }) {
    const blocks = [
      ...when(signature, [
        { type: "thinking", thinking: "hmm", signature },
        { thinking: "", signature: "" },
        [
          ...halves("hmm").map((thinking) => ({ type: "thinking_delta", thinking })),
          { type: "signature_delta", signature },
        ],
      ]),
      ...when(text, [{ type: "text", text }, { text: "" }, halves(text).map((text) => ({ type: "text_delta", text }))]),
      ...calls.map(({ id, name, input, json }) => [
        { type: "tool_use", id, name, input },
        { input: {} },
        halves(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ]),
    ];
    const stop_reason = isCutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
    const message = { type: "message", role: "assistant", model: "m" };
    return {
      whole: {
        ...message,
        content: blocks.map(([block]) => block),
        stop_reason,
        usage: { input_tokens: input, output_tokens: output },
      },
      events: [
        {
          type: "message_start",
          message: { ...message, content: [], usage: { input_tokens: input, output_tokens: 0 } },
        },
        { type: "ping" },
        ...blocks.flatMap(([block, emptied, deltas], index) => [
          { type: "content_block_start", index, content_block: { ...block, ...emptied } },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ]),
        { type: "message_delta", delta: { stop_reason }, usage: { input_tokens: null, output_tokens: output } },
        { type: "message_stop" },
      ],
    };
  },

  chat({ text, calls, input, output, isCutOff, signature }) {
    const finish_reason = isCutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop";
    const usage = { prompt_tokens: input, completion_tokens: output };
    const opening = {
      role: "assistant",
      ...(signature && { reasoning_details: [{ type: "reasoning.encrypted", data: signature }] }),
    };
    const tool_calls = calls.map(({ id, name, json }) => ({
      id,
      type: "function",
      function: { name, arguments: json },
    }));
    const deltas = [
      opening,
      ...halves(text).map((content) => ({ content })),
      ...calls.flatMap(({ id, name, json }, index) => [
        { tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] },
        ...halves(json).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ];
    return {
      whole: {
        model: "m",
        choices: [{ message: { ...opening, content: text || null, tool_calls }, finish_reason }],
        usage,
      },
      events: [
        ...deltas.map((delta) => ({ id: "c", model: "m", choices: [{ index: 0, delta, finish_reason: null }] })),
        { id: "c", choices: [{ index: 0, delta: {}, finish_reason }] },
        { id: "c", choices: [], usage },
        "[DONE]",
      ],
    };
  },

  responses({ text, calls, input, output, isCutOff, signature }) {
    const items = [
      ...when(signature, { type: "reasoning", id: "rs_1", summary: [], encrypted_content: signature }),
      ...when(text, { type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text }] }),
      ...calls.map(({ id, name, json }) => ({
        type: "function_call",
        id: `fc_${id}`,
        call_id: id,
        name,
        arguments: json,
      })),
    ];
    const status = isCutOff ? "incomplete" : "completed";
    const incomplete_details = isCutOff ? { reason: "max_output_tokens" } : null;
    const whole = {
      model: "m",
      status,
      incomplete_details,
      error: null,
      output: items,
      usage: { input_tokens: input, output_tokens: output },
    };
    return {
      whole,
      events: [
        { type: "response.created", response: { status: "in_progress", output: [] } },
        ...items.flatMap((item, output_index) => [
          { type: "response.output_item.added", output_index, item: { ...item, ...UNFINISHED[item.type] } },
          ...halves(item.content?.[0].text ?? "").map((delta) => ({
            type: "response.output_text.delta",
            output_index,
            content_index: 0,
            delta,
          })),
          ...halves(item.arguments ?? "").map((delta) => ({
            type: "response.function_call_arguments.delta",
            output_index,
            delta,
          })),
          { type: "response.output_item.done", output_index, item },
        ]),
        { type: `response.${status}`, response: whole },
      ],
    };
  },

  ollama({ text, calls, input, output, isCutOff, signature }) {
    const tool_calls = calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
    const end = {
      model: "m",
      done: true,
      done_reason: isCutOff ? "length" : "stop",
      prompt_eval_count: input,
      eval_count: output,
    };
    const pieces = [
      ...halves(signature ?? "").map((thinking) => ({ thinking })),
      ...halves(text).map((content) => ({ content })),
      ...tool_calls.map((call) => ({ tool_calls: [call] })),
    ];
    return {
      whole: { message: { role: "assistant", content: text, thinking: signature, tool_calls }, ...end },
      events: [
        ...pieces.map((piece) => ({ message: { role: "assistant", content: "", ...piece }, done: false })),
        { message: { content: "" }, ...end },
      ],
    };
  },

  bedrock({ text, calls, input, output, isCutOff, signature }) {
    const blocks = [
      ...when(signature, [
        { reasoningContent: { reasoningText: { text: "hmm", signature } } },
        [{ reasoningContent: { text: "hmm" } }, { reasoningContent: { signature } }],
      ]),
      ...when(text, [{ text }, halves(text).map((text) => ({ text }))]),
      ...calls.map(({ id, name, input, json }) => [
        { toolUse: { toolUseId: id, name, input } },
        halves(json).map((piece) => ({ toolUse: { input: piece } })),
        { toolUse: { toolUseId: id, name } },
      ]),
    ];
    const stopReason = isCutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
    const usage = { inputTokens: input, outputTokens: output };
    return {
      whole: { output: { message: { role: "assistant", content: blocks.map(([block]) => block) } }, stopReason, usage },
      events: [
        { messageStart: { role: "assistant" } },
        ...blocks.flatMap(([, deltas, start], contentBlockIndex) => [
          ...when(start, { contentBlockStart: { contentBlockIndex, start } }),
          ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } })),
          { contentBlockStop: { contentBlockIndex } },
        ]),
        { messageStop: { stopReason } },
        { metadata: { usage } },
      ],
    };
  },

  gemini({ text, calls, input, output, isCutOff, signature }) {
    const rest = calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    if (signature) rest[0] = { ...(rest[0] ?? { text: "" }), thoughtSignature: signature };
    const chunk = (parts, finishReason) => ({
      modelVersion: "m",
      candidates: [{ content: { role: "model", parts }, finishReason }],
    });
    const last = (parts) => ({
      ...chunk(parts, isCutOff ? "MAX_TOKENS" : "STOP"),
      usageMetadata: { promptTokenCount: input, candidatesTokenCount: output },
    });
    return {
      whole: last([...when(text, { text }), ...rest]),
      events: [
        ...[...halves(text).map((text) => ({ text })), ...rest].map((part) => chunk([part])),
        last([{ text: "" }]),
      ],
    };
  },
};
