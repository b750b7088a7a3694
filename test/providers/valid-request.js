// The rules by which the real APIs refuse a conversation, which their types cannot express.
import assert from "node:assert/strict";
import { wireOf } from "../support/wires.js";

/** Throws if a rule is broken. Gives the text of each tool result. */
export function assertValidRequest(request) {
  const wire = wireOf(request);
  const { turns, offersTools } = READERS[wire](request.body);
  const mustAlternate = ["anthropic", "bedrock", "gemini"].includes(wire);
  const seen = new Set();
  let waiting = [];
  for (const [index, { role, texts = [], calls = [], results = [] }] of turns.entries()) {
    if (mustAlternate) {
      assert.equal(role, index % 2 === 0 ? "user" : "assistant", "roles alternate");
      assert.ok(texts.length + calls.length + results.length > 0, "no turn is empty");
    }
    if (wire === "anthropic" || wire === "bedrock")
      for (const text of texts) assert.match(text, /\S/, "no block is blank");
    for (const { id } of results) assert.equal(id, waiting.shift(), "results follow their calls, in order");
    if (calls.length === 0 && results.length === 0) assert.deepEqual(waiting, [], "every call has a result");
    for (const id of wire === "gemini" ? [] : calls) {
      assert.match(id, /^[\w-]{1,40}$/);
      assert.ok(!seen.has(id), "ids are unique");
      seen.add(id);
    }
    assert.ok(offersTools || calls.length === 0, "tool blocks need tools");
    waiting = [...waiting, ...calls];
  }
  assert.deepEqual(waiting, []);
  return turns.flatMap(({ results = [] }) => results.map(({ text }) => text));
}

const pick = (items, read) => items.flatMap((item) => read(item) ?? []);

function readChatLike({ messages, tools }) {
  const turns = messages.map(({ role, content, tool_calls = [], tool_call_id }) => {
    assert.ok(typeof content === "string" || Array.isArray(content) || tool_calls.length > 0, "a message has content");
    return {
      role,
      calls: tool_calls.map(({ id }) => id),
      results: role === "tool" ? [{ id: tool_call_id, text: content }] : [],
    };
  });
  return { turns, offersTools: tools?.length > 0 };
}

const READERS = {
  chat: readChatLike,
  ollama: readChatLike,
  responses: ({ input, tools }) => ({
    offersTools: tools?.length > 0,
    turns: input.map(({ type, role, call_id, output }) => ({
      role,
      calls: type === "function_call" ? [call_id] : [],
      results: type === "function_call_output" ? [{ id: call_id, text: output }] : [],
    })),
  }),
  anthropic: ({ messages, tools }) => ({
    offersTools: tools?.length > 0,
    turns: messages.map(({ role, content }) => ({
      role,
      texts: pick(content, (block) => block.text),
      calls: pick(content, (block) => (block.type === "tool_use" ? block.id : undefined)),
      results: pick(content, (block) => block.tool_use_id && { id: block.tool_use_id, text: block.content }),
    })),
  }),
  bedrock: ({ messages, toolConfig }) => ({
    offersTools: toolConfig?.tools.length > 0,
    turns: messages.map(({ role, content }) => ({
      role,
      texts: pick(content, (block) => block.text),
      calls: pick(content, (block) => block.toolUse?.toolUseId),
      results: pick(
        content,
        ({ toolResult: result }) => result && { id: result.toolUseId, text: result.content[0].text },
      ),
    })),
  }),
  gemini: ({ contents, tools }) => ({
    offersTools: tools?.length > 0,
    turns: contents.map(({ role, parts }) => {
      const firstCall = parts.find((part) => part.functionCall);
      assert.ok(!firstCall || firstCall.thoughtSignature, "a turn's first call is signed");
      return {
        role: role === "model" ? "assistant" : role,
        texts: pick(parts, (part) => part.text),
        calls: pick(parts, (part) => part.functionCall?.name),
        results: pick(
          parts,
          ({ functionResponse: result }) => result && { id: result.name, text: result.response.output },
        ),
      };
    }),
  }),
};
