// What single vendors do that the scripted replies do not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { encodeEvent, encodeReply, WIRES } from "../support/wires.js";
import { ask, READ_FILE } from "./in-process.js";

const sse = (...events) => ({ type: "text/event-stream", frames: events.map((event) => encodeEvent("chat", event)) });
const chunk = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const chat = (message, rest = {}) => ({ json: { choices: [{ message, finish_reason: "stop" }], ...rest } });
const call = (id, args, rest = {}) => ({ id, function: { name: "read_file", arguments: args }, ...rest });

async function replyTo(model, response) {
  const { reply, error } = await ask(model, {}, { replies: [response] });
  assert.ifError(error);
  return reply;
}

/** The request that follows a reply's tool calls. */
async function nextRequest(model, { message }) {
  const results = message.toolCalls.map(({ id, name }) => ({ callId: id, name, text: "result" }));
  const messages = [{ role: "user", text: "hi" }, message, { role: "tool", results }];
  return (await ask(model, { messages, tools: [READ_FILE] })).sent.body;
}

test("chat: calls are told apart with no index, with one index for all, and when interleaved", async () => {
  const streams = [
    [call("a", '{"n":'), { function: { arguments: "1}" } }, call("b", '{"n":2}')],
    [call("", '{"n":1}'), call("", '{"n":2}')],
    [call("a", '{"n":1}', { index: 0 }), call("b", '{"n":2}', { index: 0 })],
    [
      call("a", '{"n"', { index: 0 }),
      call("b", '{"n"', { index: 1 }),
      call("a", ":1}", { index: 0 }),
      call("", ":2}", { index: 1 }),
    ],
  ];
  for (const deltas of streams) {
    const { message } = await replyTo(
      "openai/m",
      sse(...deltas.map((delta) => chunk({ tool_calls: [delta] })), chunk({}, "stop")),
    );
    assert.deepEqual(
      message.toolCalls.map(({ input }) => input),
      [{ n: 1 }, { n: 2 }],
    );
    assert.equal(new Set(message.toolCalls.map(({ id }) => id).filter(Boolean)).size, 2);
  }
});

test("chat: a signature that comes in a delta of its own goes back on its call", async () => {
  const extra_content = { google: { thought_signature: "SIG" } };
  const reply = await replyTo(
    "openai/m",
    sse(chunk({ tool_calls: [call("a", "{}")] }), chunk({ tool_calls: [{ extra_content }] }, "stop")),
  );
  assert.deepEqual((await nextRequest("openai/m", reply)).messages[1].tool_calls[0].extra_content, extra_content);
});

test("chat: streamed reasoning goes back joined", async () => {
  const piece = (text, signature) =>
    chunk({ reasoning_content: text, reasoning_details: [{ type: "reasoning.text", index: 0, text, signature }] });
  const reply = await replyTo(
    "openrouter/m",
    sse(piece("a"), piece("b"), piece("", "SIG"), chunk({ tool_calls: [call("a", "{}")] }, "tool_calls")),
  );
  const { reasoning_content, reasoning_details } = (await nextRequest("openrouter/m", reply)).messages[1];
  assert.equal(reasoning_content, "ab");
  assert.deepEqual(reasoning_details, [{ type: "reasoning.text", index: 0, text: "ab", signature: "SIG" }]);
});

test("chat: a provider gets its own odd ids back, and another gets legal ones", async () => {
  const reply = await replyTo("openai/m", chat({ tool_calls: [call("functions.read_file:0", "{}")] }));
  assert.equal((await nextRequest("openai/m", reply)).messages[2].tool_call_id, "functions.read_file:0");
  assert.equal((await nextRequest("anthropic/m", reply)).messages[2].content[0].tool_use_id, "call00001");
});

test("chat: empty, broken and already parsed arguments, and repeated ids", async () => {
  const tool_calls = ["", "null", '{"a', "[1]", { a: 1 }].map((args) => call("same", args));
  const reply = await replyTo("openai/m", chat({ tool_calls }));
  const { toolCalls } = reply.message;
  assert.deepEqual(
    toolCalls.map(({ malformed }) => malformed),
    [undefined, undefined, '{"a', "[1]", undefined],
  );
  assert.equal(new Set(toolCalls.map(({ id }) => id)).size, 5);
  const sent = (await nextRequest("openai/m", reply)).messages[1].tool_calls;
  assert.deepEqual(
    sent.map((each) => each.function.arguments),
    ["{}", "{}", "{}", "{}", '{"a":1}'],
  );
});

test("chat: comments, a BOM, content in parts and a missing last blank line", async () => {
  const event = JSON.stringify(chunk({ content: [{ type: "thinking" }, { type: "text", text: "ok" }] }, "stop"));
  const frames = [Buffer.from(`\ufeff: OPENROUTER PROCESSING\n\ndata:${event}`)];
  assert.equal((await replyTo("openai/m", { type: "text/event-stream", frames })).message.text, "ok");
});

test("chat: a stream that says [DONE] with no finish reason is whole only if it said anything", async () => {
  assert.equal((await replyTo("openai/m", sse(chunk({ content: "ok" }), "[DONE]"))).message.text, "ok");
  assert.match((await ask("openai/m", {}, { replies: [sse("[DONE]")] })).error.message, /cut off/);
});

test("each wire's refusals and disowned output", async () => {
  const cases = [
    ["chat", chat({ content: null, refusal: "No." }), "refusal"],
    ["chat", sse(chunk({}, "content_filter")), "refusal"],
    ["chat", sse(chunk({}, "sensitive")), "refusal"],
    ["chat", sse(chunk({}, "model_context_window_exceeded")), "length"],
    ["chat", sse(chunk({}, "constructor")), "end"],
    ["anthropic", { json: { content: [], stop_reason: "refusal" } }, "refusal"],
    ["anthropic", { json: { content: [], stop_reason: "pause_turn" } }, "pause"],
    ["anthropic", { json: { content: [], stop_reason: "schema_enforcement_failed" } }, "invalid"],
    [
      "responses",
      { json: { output: [{ type: "message", content: [{ type: "refusal", refusal: "No." }] }] } },
      "refusal",
    ],
    [
      "responses",
      { json: { output: [], status: "incomplete", incomplete_details: { reason: "content_filter" } } },
      "refusal",
    ],
    ["responses", { json: { output: [], status: "incomplete", incomplete_details: { reason: "novel" } } }, "length"],
    ["bedrock", { json: { output: { message: { content: [] } }, stopReason: "guardrail_intervened" } }, "refusal"],
    ["bedrock", { json: { output: { message: { content: [] } }, stopReason: "malformed_tool_use" } }, "invalid"],
    ["gemini", { json: { promptFeedback: { blockReason: "OTHER" } } }, "refusal"],
    ["gemini", { json: { candidates: [{ finishReason: "SAFETY" }] } }, "refusal"],
    ["gemini", { json: { candidates: [{ finishReason: "OTHER" }] } }, "refusal"],
    ["gemini", { json: { candidates: [{ finishReason: "MALFORMED_RESPONSE" }] } }, "invalid"],
    ["gemini", { json: { candidates: [{ finishReason: "CONTINUATION" }] } }, "length"],
    ["gemini", { json: { candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] } }, "invalid"],
  ];
  for (const [wire, response, stop] of cases) {
    const reply = await replyTo(WIRES[wire], response);
    assert.deepEqual([reply.stop, reply.message.text], [stop, ""], JSON.stringify(response));
  }
});

test("input includes cached tokens, and output includes reasoning, on every wire that counts them", async () => {
  const details = { cached_tokens: 70, cache_write_tokens: 20 };
  const responses = {
    chat: chat(
      {},
      { usage: { prompt_tokens: 100, completion_tokens: 4, total_tokens: 109, prompt_tokens_details: details } },
    ),
    responses: { json: { output: [], usage: { input_tokens: 100, output_tokens: 9, input_tokens_details: details } } },
    anthropic: {
      json: {
        content: [],
        usage: { input_tokens: 10, output_tokens: 9, cache_read_input_tokens: 70, cache_creation_input_tokens: 20 },
      },
    },
    bedrock: {
      json: {
        output: { message: {} },
        usage: { inputTokens: 10, outputTokens: 9, cacheReadInputTokens: 70, cacheWriteInputTokens: 20 },
      },
    },
    gemini: {
      json: {
        candidates: [{ finishReason: "STOP" }],
        usageMetadata: {
          promptTokenCount: 100,
          cachedContentTokenCount: 70,
          candidatesTokenCount: 4,
          thoughtsTokenCount: 5,
        },
      },
    },
  };
  for (const [wire, response] of Object.entries(responses)) {
    const cacheWrite = wire === "gemini" ? 0 : 20;
    assert.deepEqual(
      (await replyTo(WIRES[wire], response)).usage,
      { input: 100, output: 9, cacheRead: 70, cacheWrite },
      wire,
    );
  }
});

test("a count that is no count cannot refund a budget", async () => {
  const { usage } = await replyTo(
    "openai/m",
    chat({}, { usage: { prompt_tokens: -5, completion_tokens: "x", cost: -1 } }),
  );
  assert.deepEqual(usage, { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });
});

test("the cost that OpenRouter, LiteLLM and OpenCode report", async () => {
  const routed = await replyTo("openrouter/m", {
    ...chat({}, { usage: { cost: 0.25 } }),
    headers: { "x-openrouter-cache-status": "HIT" },
  });
  assert.deepEqual([routed.cost, routed.cacheStatus], [0.25, "HIT"]);
  const ownKey = { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } };
  assert.equal((await replyTo("openrouter/m", chat({}, { usage: ownKey }))).cost, 5.25);
  for (const [header, cost] of [
    ["0.5", 0.5],
    ["0.0", undefined],
    ["None", undefined],
  ]) {
    assert.equal(
      (await replyTo("litellm/m", { ...chat({}), headers: { "x-litellm-response-cost": header } })).cost,
      cost,
    );
  }
  const { type, frames } = encodeReply("anthropic", true, { text: "ok" });
  const trailer = encodeEvent("anthropic", { type: "ping", cost: "0.125" });
  assert.equal((await replyTo("opencode/claude-m", { type, frames: [...frames, trailer] })).cost, 0.125);
});

test("anthropic: a call with no streamed input is an empty object, and redacted thinking goes back", async () => {
  const start = (index, content_block) => ({ type: "content_block_start", index, content_block });
  const blocks = [
    { type: "redacted_thinking", data: "X" },
    { type: "text", text: "\n" },
    { type: "tool_use", id: "a", name: "read_file", input: {} },
  ];
  const empty = { type: "content_block_delta", index: 2, delta: { type: "input_json_delta", partial_json: "" } };
  const reply = await replyTo(
    "anthropic/m",
    sse(...blocks.map((block, index) => start(index, block)), empty, { type: "message_stop" }),
  );
  assert.deepEqual((await nextRequest("anthropic/m", reply)).messages[1].content, [blocks[0], blocks[2]]);
});

test("responses: the phase goes back, but reasoning that was not returned cannot", async () => {
  const message = {
    type: "message",
    id: "m",
    role: "assistant",
    phase: "commentary",
    content: [{ type: "output_text", text: "Looking." }],
  };
  const asked = { type: "function_call", id: "fc", call_id: "a", name: "read_file", arguments: "{}" };
  const inputAfter = async (output) =>
    (await nextRequest(WIRES.responses, await replyTo(WIRES.responses, { json: { output } }))).input.slice(1, -1);
  assert.deepEqual(await inputAfter([message, asked]), [message, asked]);
  const { id: _, ...afresh } = asked;
  assert.deepEqual(await inputAfter([{ type: "reasoning", id: "rs", summary: [] }, asked]), [afresh]);
});

test("responses: encrypted reasoning is taken from the finished item", async () => {
  const reasoning = { type: "reasoning", id: "rs", summary: [] };
  const done = { type: "response.output_item.done", item: { ...reasoning, encrypted_content: "SIG" } };
  const { message } = await replyTo(
    WIRES.responses,
    sse(done, { type: "response.completed", response: { output: [reasoning] } }),
  );
  assert.deepEqual(message.echo.data, [done.item]);
});

test("gemini: thoughts are no part of the answer, and a call's id goes back on its result", async () => {
  const parts = [{ text: "hmm", thought: true }, { functionCall: { id: "g1", name: "read_file", args: {} } }];
  const reply = await replyTo("google/m", { json: { candidates: [{ content: { parts }, finishReason: "STOP" }] } });
  assert.equal(reply.message.text, "");
  assert.equal((await nextRequest("google/m", reply)).contents[2].parts[0].functionResponse.id, "g1");
});

test("arguments nested too deeply to send back are malformed, not a crash", async () => {
  const deep = `${'{"a":'.repeat(100_000)}1${"}".repeat(100_000)}`;
  const reply = await replyTo("openai/m", chat({ tool_calls: [call("a", deep)] }));
  assert.equal((await nextRequest("openai/m", reply)).messages[1].tool_calls[0].function.arguments, "{}");
});

test("bedrock: redacted reasoning that is streamed in pieces goes back as the same bytes", async () => {
  const piece = (text) => ({
    contentBlockDelta: { contentBlockIndex: 0, delta: { reasoningContent: { redactedContent: btoa(text) } } },
  });
  const events = [piece("a"), piece("bc"), piece("d"), { messageStop: { stopReason: "end_turn" } }];
  const frames = events.map((event) => encodeEvent("bedrock", event));
  const { message } = await replyTo(WIRES.bedrock, { type: "application/vnd.amazon.eventstream", frames });
  assert.deepEqual(message.echo.data, [{ reasoningContent: { redactedContent: btoa("abcd") } }]);
});
