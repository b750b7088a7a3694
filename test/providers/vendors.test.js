// What the built program sends, judged by the vendors' own types, and what it reads, beside the vendors' own clients.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { AWS_ENV, say, WIRES, wireOf } from "../support/wires.js";
import { ROOT, scenario } from "../support/world.js";

const PNG = Buffer.from("\x89PNG\r\n\x1a\nimage", "latin1");
const PDF = Buffer.from("%PDF-1.7 document");
const CALL = { text: "Héllo, 台🦀", calls: [["read_file", { path: "é" }, "a"]], usage: [12, 34] };

const AGENT = `system_prompt = "Be brief."
tools = ["read_file"]
[params]
temperature = 0
max_tokens = 99
reasoning_effort = "low"
[params.response_format]
type = "json_schema"
schema = { type = "object", properties = { n = { type = "integer" } }, required = ["n"], additionalProperties = false }`;

/** A literal that `satisfies` a type may have no field that the type lacks, so each addition here is one to know of. */
const TYPES = `
import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages/messages";
import type { ConverseRequest } from "@aws-sdk/client-bedrock-runtime";
import type { Content, GenerationConfig, Tool } from "@google/genai";
import type { ChatRequest, Message, ToolCall } from "ollama";
import type { ChatCompletionCreateParams } from "openai/resources/chat/completions";
import type { ResponseCreateParams } from "openai/resources/responses/responses";

type AsJson<T> = T extends Uint8Array ? string : T extends string ? \`\${T}\` : T extends object ? { [K in keyof T]: K extends "json" | "input" ? unknown : AsJson<T[K]> } : T;

// The SDK describes a later version of the API than the one that axe names, which still has a temperature.
type anthropic = MessageCreateParams & { temperature?: number };
type chat = ChatCompletionCreateParams;
type responses = ResponseCreateParams;
type bedrock = AsJson<Omit<ConverseRequest, "modelId">>;
type gemini = AsJson<{ contents: Content[]; systemInstruction: Content; tools: Tool[]; generationConfig: GenerationConfig }>;
// The server has these fields, and its JavaScript client does not yet.
type ollama = Omit<ChatRequest, "messages" | "tools"> & {
  messages: (Omit<Message, "tool_calls"> & { tool_call_id?: string; tool_calls?: (ToolCall & { id: string })[] })[];
  tools: { type: string; function: { name: string; description: string; parameters: object } }[];
  truncate: boolean;
  shift: boolean;
};
`;

scenario("the requests of a run that uses everything have the vendors' types, and no other field", async (world) => {
  const files = [world.write("a.png", PNG), world.write("a.pdf", PDF)];
  for (const [wire, model] of Object.entries(WIRES)) {
    const attach = files.slice(0, wire === "ollama" ? 1 : 2).flatMap((file) => ["--attach", file]);
    for (const stream of [false, true]) {
      world.agent(AGENT, { model });
      const asked = wire === "ollama" ? [{ json: { capabilities: ["vision"] } }] : [];
      world.reply(...asked, say(CALL), say({ text: "prose" }), say({ text: '{"n":1}' }));
      const { stdout, stderr } = await world.run([`--stream=${stream}`, ...attach], { env: AWS_ENV });
      assert.equal(stdout, '{"n":1}', stderr);
      assert.ok(world.last.raw.includes(PNG.toString("base64")));
      assert.equal(world.last.raw.includes(PDF.toString("base64")), wire !== "ollama");
    }
  }

  const lines = world.requests.filter(wireOf).map((request) => `(${request.raw}) satisfies ${wireOf(request)};`);
  const misspelt = '// @ts-expect-error\n({ model: "m", messages: [], max_token: 1 }) satisfies chat;';
  world.write("work/requests.ts", [TYPES, ...lines, misspelt].join("\n"));
  fs.symlinkSync(path.join(ROOT, "node_modules"), world.path("work/node_modules"));
  const flags = "--noEmit --strict --skipLibCheck --module preserve --types node requests.ts".split(" ");
  const { code, stdout } = await world.spawn([path.join(ROOT, "node_modules/.bin/tsc"), ...flags]);
  // The World would search all of it for keys.
  fs.rmSync(world.path("work/node_modules"));
  assert.deepEqual([code, stdout], [0, ""]);
});

scenario("a PDF for Ollama is refused before any request", async (world) => {
  world.agent("", { model: WIRES.ollama });
  const { code, stderr } = await world.run(["--attach", world.write("report.pdf", PDF)]);
  assert.deepEqual([code, world.requests], [1, []]);
  assert.match(stderr, /ollama\/m cannot take report\.pdf \(application\/pdf\)\. Convert it/);
});

/** Each gives a stream's text, its first call's input, and its count of output tokens. Bedrock has its own file. */
const CLIENTS = {
  async anthropic(baseURL) {
    const stream = new Anthropic({ baseURL, apiKey: "k" }).messages.stream({ model: "m", max_tokens: 9, messages: [] });
    const { content, usage } = await stream.finalMessage();
    return [content[0].text, content[1].input, usage.output_tokens];
  },
  async chat(url) {
    const stream = new OpenAI({ baseURL: `${url}/v1`, apiKey: "k" }).chat.completions.stream({ messages: [] });
    const { choices, usage } = await stream.finalChatCompletion();
    const { content, tool_calls } = choices[0].message;
    return [content, JSON.parse(tool_calls[0].function.arguments), usage.completion_tokens];
  },
  async responses(url) {
    const stream = new OpenAI({ baseURL: `${url}/v1`, apiKey: "k" }).responses.stream({ model: "m" });
    const { output, usage } = await stream.finalResponse();
    return [output[0].content[0].text, JSON.parse(output[1].arguments), usage.output_tokens];
  },
  async ollama(host) {
    const lines = await collect(await new Ollama({ host }).chat({ model: "m", stream: true }));
    const [call] = lines.flatMap(({ message }) => message.tool_calls ?? []);
    return [lines.map(({ message }) => message.content).join(""), call.function.arguments, lines.at(-1).eval_count];
  },
  async gemini(baseUrl) {
    const { models } = new GoogleGenAI({ apiKey: "k", vertexai: false, httpOptions: { baseUrl } });
    const chunks = await collect(await models.generateContentStream({ model: "m", contents: "hi" }));
    const parts = chunks.flatMap(({ candidates }) => candidates[0].content.parts);
    const { functionCall } = parts.find((part) => part.functionCall);
    return [
      parts.map(({ text }) => text).join(""),
      functionCall.args,
      chunks.at(-1).usageMetadata.candidatesTokenCount,
    ];
  },
};

async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

for (const [wire, read] of Object.entries(CLIENTS)) {
  scenario(`${wire}: the vendor's client asks at the same path, and reads a stream as axe does`, async (world) => {
    world.reply(say(CALL));
    const theirs = await read(world.url);
    world.agent('tools = ["read_file"]', { model: WIRES[wire] });
    world.reply(say(CALL), say({ text: CALL.text, usage: [0, 0] }));
    const { json } = await world.run(["--stream", "--json"]);
    assert.deepEqual([json.content, json.tool_call_details[0].input, json.output_tokens], theirs);
    assert.equal(world.last.url, world.requests[0].url);
  });
}

scenario("a provider from config.toml works on each API that it may name", async (world) => {
  const apis = {
    chat: "openai-chat",
    responses: "openai-responses",
    anthropic: "anthropic",
    gemini: "gemini",
    ollama: "ollama",
  };
  world.agent("", { model: "my-llm/m" });
  world.reply(say({ text: "mine" }));
  for (const [wire, api] of Object.entries(apis)) {
    const settings = `base_url = "${world.url}"\napi = "${api}"\napi_key_command = "echo key-$TEAM"`;
    world.write("config/axe/config.toml", `[providers.my-llm]\n${settings}\nheaders = { X-Team = "\${TEAM}" }\n`);
    const { stdout, stderr } = await world.run([], { env: { TEAM: "red" } });
    assert.deepEqual([stdout, stderr, wireOf(world.last), world.last.headers["x-team"]], ["mine", "", wire, "red"]);
    assert.ok(Object.values(world.last.headers).some((value) => /^(Bearer )?key-red$/.test(value)));
  }
});
