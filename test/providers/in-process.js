// Providers without the command line, on a host whose network is a function. Nothing is contacted.
import { Secrets } from "../../src/core/secrets.ts";
import { createNodeHost } from "../../src/host/node/index.ts";
import { connectProvider } from "../../src/providers/connect.ts";
import { AWS_ENV, encodeReply, isStreamed, wireOf } from "../support/wires.js";
import { CANARY } from "../support/world.js";

const KEYED = ["OPENAI", "ANTHROPIC", "OPENCODE", "GEMINI", "MINIMAX", "OPENROUTER", "ATLASCLOUD", "LITELLM"];
const ENV = {
  ...AWS_ENV,
  HOME: "/nonexistent",
  ...Object.fromEntries(KEYED.map((name) => [`${name}_API_KEY`, `${CANARY}${name}`])),
};

export const NEVER = new AbortController().signal;
export const READ_FILE = { name: "read_file", description: "Reads", parameters: { type: "object", properties: {} } };
export const PNG = { mediaType: "image/png", data: "UE5H", name: "a.png" };
export const PDF = { mediaType: "application/pdf", data: "UERG", name: "my_report.v2.pdf" };

/** OpenAI's own address speaks Responses. This is a value only. */
export const CHAT_BASE = { AXE_OPENAI_BASE_URL: "https://chat.test" };

/**
 * `replies` answer in turn, and the last repeats. One is a script of wires.js, `{ status, headers, json }`,
 * `{ type, frames }`, or a function from the request to one of those.
 */
export function fakeRuntime({ env = {}, providers = {}, replies = [{ text: "ok" }] } = {}) {
  const requests = [];
  async function request(outgoing) {
    const seen = { ...outgoing, raw: String(outgoing.body), body: JSON.parse(outgoing.body) };
    const next = replies[Math.min(requests.push(seen), replies.length) - 1];
    const reply = typeof next === "function" ? next(seen) : next;
    const { status = 200, headers, type = "application/json", json } = reply;
    const raw = json === undefined ? reply : { frames: [Buffer.from(JSON.stringify(json))] };
    const encoded = raw.frames ? { type, ...raw } : encodeReply(wireOf(seen), isStreamed(seen), reply);
    async function* body() {
      yield* encoded.frames;
    }
    return { status, headers: { "content-type": encoded.type, ...headers }, body: body() };
  }
  const host = { ...createNodeHost({ ...ENV, ...CHAT_BASE, ...env }), net: { request } };
  return { host, settings: { providers, prices: {}, log: { enabled: false } }, secrets: new Secrets(), requests };
}

export function requestOf(fields = {}) {
  return { system: "", messages: [{ role: "user", text: "hi" }], tools: [], stream: false, cache: true, ...fields };
}

export function connect(runtime, modelId) {
  return connectProvider(runtime, modelId, { signal: NEVER, idleTimeoutMs: 0 });
}

/** One call. Gives `{ reply }` or `{ error }`, with all `requests`, the last as `sent`, and the text that was `shown`. */
export async function ask(modelId, fields = {}, setup = {}) {
  const runtime = fakeRuntime(setup);
  const pieces = [];
  const outcome = await connect(runtime, modelId)
    .then((model) => model(requestOf(fields), { signal: NEVER, onText: (text) => pieces.push(text) }))
    .then(
      (reply) => ({ reply }),
      (error) => ({ error }),
    );
  return { ...outcome, runtime, requests: runtime.requests, sent: runtime.requests.at(-1), shown: pieces.join("") };
}
