import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fitsStrictMode } from "../../src/providers/strict-schema.ts";
import { WIRES } from "../support/wires.js";
import { ask, connect, fakeRuntime, NEVER, PDF, PNG, READ_FILE, requestOf } from "./in-process.js";
import { assertValidRequest } from "./valid-request.js";

const CLOSED = { type: "object", properties: { n: { type: "integer" } }, required: ["n"], additionalProperties: false };
const BOUNDED = { ...CLOSED, properties: { n: { type: "integer", minimum: 1 } } };
const asSchema = (schema) => ({ type: "json_schema", name: "my schema", schema });
const bodyOf = async (model, fields, setup) => (await ask(model, fields, setup)).sent.body;
const user = (text, media) => ({ role: "user", text, media });

function toolTurn(result, text = "", id = "a") {
  return [
    { role: "assistant", text, toolCalls: [{ id, name: "read_file", input: {} }] },
    { role: "tool", results: [{ callId: id, name: "read_file", ...result }] },
  ];
}

const PARAMS = {
  anthropic: (body) => [body.temperature, body.max_tokens, body.output_config?.effort],
  chat: (body) => [body.temperature, body.max_completion_tokens, body.reasoning_effort],
  responses: (body) => [body.temperature, body.max_output_tokens, body.reasoning?.effort],
  ollama: (body) => [body.options.temperature, body.options.num_predict, body.think],
  bedrock: (body) => [body.inferenceConfig?.temperature, body.inferenceConfig?.maxTokens, body.outputConfig?.effort],
  gemini: ({ generationConfig: config }) => [
    config.temperature,
    config.maxOutputTokens,
    config.thinkingConfig?.thinkingLevel.toLowerCase(),
  ],
};

const NATIVE_SCHEMA = {
  anthropic: (body) => body.output_config?.format.schema,
  chat: (body) => body.response_format?.json_schema?.schema,
  responses: (body) => body.text?.format.schema,
  ollama: (body) => body.format,
  bedrock: (body) => body.outputConfig && JSON.parse(body.outputConfig.textFormat.structure.jsonSchema.schema),
  gemini: (body) => body.generationConfig.responseJsonSchema,
};

const blankOrNot = fc.constantFrom("", " \n", "words");
const ids = fc.constantFrom("a", "call00001", "call00002", "functions.read_file:0", "x".repeat(90), "台");
const steps = fc.oneof(
  fc.constant([user("more")]),
  blankOrNot.map((text) => [
    { role: "assistant", text, toolCalls: [], echo: { source: "other", data: ["FOREIGN"] } },
    user("more"),
  ]),
  fc.tuple(blankOrNot, blankOrNot, ids).map(([result, text, id]) => toolTurn({ text: result }, text, id)),
);

for (const [wire, model] of Object.entries(WIRES)) {
  test(`${wire}: parameters are sent when set, 0 included, and not otherwise`, async () => {
    assert.deepEqual(PARAMS[wire](await bodyOf(model, { temperature: 0, maxTokens: 99, reasoningEffort: "low" })), [
      0,
      99,
      "low",
    ]);
    assert.deepEqual(PARAMS[wire](await bodyOf(model)), [
      undefined,
      wire === "anthropic" ? 16384 : undefined,
      undefined,
    ]);
  });

  test(`${wire}: any conversation, from any providers, makes a valid request`, async () => {
    const property = fc.asyncProperty(fc.array(steps, { maxLength: 6 }), fc.boolean(), async (history, hasTools) => {
      const { sent } = await ask(model, {
        messages: [user("hi"), ...history.flat()],
        tools: hasTools ? [READ_FILE] : [],
      });
      const results = history.flat().filter(({ role }) => role === "tool");
      assert.equal(assertValidRequest(sent).length, hasTools ? results.length : 0);
      assert.equal(sent.raw.split("[Result of read_file]").length - 1, hasTools ? 0 : results.length);
      assert.doesNotMatch(sent.raw, /FOREIGN/);
    });
    await fc.assert(property, { seed: 2, numRuns: 150 });
  });

  test(`${wire}: signed reasoning goes back to its own model and to no other`, async () => {
    const { message } = (await ask(model, {}, { replies: [{ calls: [["read_file", {}, "a"]], signature: "SIGNED" }] }))
      .reply;
    const fields = {
      messages: [user("hi"), message, toolTurn({ text: "x" }, "", message.toolCalls[0].id)[1]],
      tools: [READ_FILE],
    };
    assert.match((await ask(model, fields)).sent.raw, /SIGNED/);
    assert.doesNotMatch((await ask(`${model}2`, fields)).sent.raw, /SIGNED/);
  });

  test(`${wire}: images travel in messages and tool results; another type is an error or a note`, async () => {
    const alien = { mediaType: "image/tiff", data: "VElG", name: "scan.tiff" };
    const messages = [user("hi", [PNG]), ...toolTurn({ text: "", media: [PNG, alien] })];
    const { sent } = await ask(model, { messages, tools: [READ_FILE] });
    assertValidRequest(sent);
    assert.equal(sent.raw.split(PNG.data).length - 1, 2);
    assert.match(sent.raw, /Left out: image\/tiff/);
    assert.doesNotMatch(sent.raw, /VElG/);

    const { error, requests } = await ask(model, { messages: [user("hi", [alien])] });
    assert.deepEqual([error.kind, requests], ["usage", []]);
    assert.match(error.message, /scan\.tiff \(image\/tiff\)/);
  });

  test(`${wire}: a schema goes natively and in the prompt, and only in the prompt once it and JSON mode were refused`, async () => {
    const refusal = { status: 400, json: { error: { message: "Invalid schema" } } };
    const runtime = fakeRuntime({ replies: [refusal, refusal, { text: "{}" }] });
    const connected = await connect(runtime, model);
    for (const _ of [1, 2])
      await connected(requestOf({ system: "Be brief.", format: asSchema(CLOSED) }), { signal: NEVER });
    const schemas = runtime.requests.map(({ body }) => NATIVE_SCHEMA[wire](body));
    assert.deepEqual(schemas, [CLOSED, wire === "ollama" ? "json" : undefined, undefined, undefined]);
    const inJsonMode = runtime.requests.map(({ raw }) => /json_object|"format":"json"|application\/json/.test(raw));
    assert.deepEqual(inJsonMode.slice(1), [wire !== "anthropic" && wire !== "bedrock", false, false]);
    for (const { raw } of runtime.requests) assert.match(raw, /Be brief\..*JSON Schema.*integer/);
  });

  test(`${wire}: a 400 about something else is not asked again`, async () => {
    const { error, requests } = await ask(
      model,
      { format: { type: "json_object" } },
      { replies: [{ status: 400, json: { message: "prompt is too long" } }] },
    );
    assert.deepEqual([error.kind, requests.length], ["request", 1]);
  });
}

test("a PDF takes each wire's own form, and Ollama says that it has none", async () => {
  const fields = { messages: [user("hi", [PDF, PDF])] };
  const url = "data:application/pdf;base64,UERG";
  assert.deepEqual((await bodyOf(WIRES.chat, fields)).messages[0].content[0], {
    type: "file",
    file: { filename: PDF.name, file_data: url },
  });
  assert.deepEqual((await bodyOf(WIRES.responses, fields)).input[0].content[0], {
    type: "input_file",
    filename: PDF.name,
    file_data: url,
  });
  assert.equal((await bodyOf(WIRES.anthropic, fields)).messages[0].content[0].type, "document");
  assert.deepEqual((await bodyOf(WIRES.gemini, fields)).contents[0].parts[0], {
    inlineData: { mimeType: PDF.mediaType, data: "UERG" },
  });
  const names = (await bodyOf(WIRES.bedrock, fields)).messages[0].content.map((block) => block.document?.name);
  assert.deepEqual(names, ["my report v2 pdf (1)", "my report v2 pdf (2)", undefined]);
  assert.match((await ask(WIRES.ollama, fields)).error.message, /ollama\/m cannot take my_report/);
});

test("strict mode is asked for only with a schema that it takes", async () => {
  const formatOf = async (schema) =>
    (await bodyOf(WIRES.chat, { format: asSchema(schema) })).response_format?.json_schema;
  assert.deepEqual(await formatOf(CLOSED), { name: "my_schema", schema: CLOSED, strict: true });
  assert.equal((await formatOf(BOUNDED)).strict, false);
  assert.equal(await formatOf({ type: "array" }), undefined);
  assert.equal((await bodyOf(WIRES.anthropic, { format: asSchema(BOUNDED) })).output_config, undefined);

  const holding = (n) => ({ ...CLOSED, properties: { n } });
  const fitting = [
    holding({ type: "array", items: CLOSED }),
    holding({ anyOf: [CLOSED, { type: "null" }] }),
    holding({ type: ["string", "null"] }),
  ];
  const unfitting = [
    holding({ type: "object" }),
    holding({ type: "array" }),
    holding({ $ref: "#" }),
    holding({}),
    holding(true),
    { ...CLOSED, required: [] },
  ];
  for (const schema of [...fitting, ...unfitting])
    assert.equal(fitsStrictMode(schema, "refused"), fitting.includes(schema), JSON.stringify(schema));
  assert.equal(fitsStrictMode({ ...CLOSED, required: [] }, "allowed"), true);
});

test("half of a surrogate pair is replaced, and text that only spells one is not", async () => {
  const { messages } = await bodyOf(WIRES.chat, { messages: [user("\ud83e 🦀 \\ud83e \\\udd80")] });
  assert.equal(messages[0].content, "\ufffd 🦀 \\ud83e \\\ufffd");
});

test("JSON mode finds the word that it needs", async () => {
  const format = { type: "json_object" };
  assert.match((await bodyOf(WIRES.chat, { format })).messages[0].content, /JSON/);
  assert.match(JSON.stringify((await bodyOf(WIRES.responses, { format })).input), /JSON/);
});

test("on a local server a format leaves tools callable, until the model has answered in prose", async () => {
  const fields = { format: { type: "json_object" }, tools: [READ_FILE] };
  assert.equal((await bodyOf(WIRES.ollama, fields)).format, undefined);
  const messages = [user("hi"), { role: "assistant", text: "Sure!", toolCalls: [] }, user("That is not JSON.")];
  assert.equal((await bodyOf(WIRES.ollama, { ...fields, messages })).format, "json");
});

test("caching is asked for where it must be, and not for a message that no turn will repeat", async () => {
  const marks = async (model, fields) =>
    (await ask(model, { system: "s", ...fields })).sent.raw.match(/cache_control|cachePoint/g)?.length ?? 0;
  const expected = {
    "anthropic/m": [1, 2],
    "bedrock/us.anthropic.claude-sonnet-5": [1, 2],
    "bedrock/amazon.nova-pro-v1:0": [1, 1],
    "bedrock/anthropic.claude-3-5-sonnet-20241022-v2:0": [0, 0],
    "bedrock/meta.llama4": [0, 0],
    "openrouter/anthropic/claude-sonnet-5": [1, 2],
    "openai/m": [0, 0],
  };
  for (const [model, counts] of Object.entries(expected)) {
    assert.deepEqual([await marks(model, {}), await marks(model, { tools: [READ_FILE] })], counts, model);
    assert.equal(await marks(model, { tools: [READ_FILE], cache: false }), 0, model);
  }
});

test("Claude's thinking from before the last user message stays behind, since the system prompt may have changed", async () => {
  for (const model of [WIRES.anthropic, WIRES.bedrock]) {
    const { message } = (await ask(model, {}, { replies: [{ text: "earlier", signature: "SIGNED" }] })).reply;
    const { raw } = (await ask(model, { messages: [user("hi"), message, user("more")] })).sent;
    assert.deepEqual([raw.includes("earlier"), raw.includes("SIGNED")], [true, false]);
  }
});

test("vendors' own spellings of limits and effort", async () => {
  const providers = { local: { base_url: "http://local.test" } };
  assert.equal((await bodyOf("local/llama", { maxTokens: 9 }, { providers })).max_tokens, 9);
  assert.equal((await bodyOf("local/gpt-5.5", { maxTokens: 9 }, { providers })).max_completion_tokens, 9);
  assert.equal((await bodyOf(WIRES.responses, { maxTokens: 1 })).max_output_tokens, 16);
  assert.deepEqual((await bodyOf("openrouter/m", { reasoningEffort: "low" })).reasoning, { effort: "low" });
  assert.equal((await bodyOf(WIRES.ollama, { reasoningEffort: "none" })).think, false);
  assert.deepEqual(
    (await bodyOf("google/gemini-2.5-pro", { reasoningEffort: "low" })).generationConfig.thinkingConfig,
    { thinkingBudget: 1024 },
  );
  assert.equal((await bodyOf(WIRES.responses)).store, false);
});

test("an effort that an API lacks becomes its nearest, so that a fallback can share it", async () => {
  const scale = ["none", "minimal", "low", "xhigh", "max", "novel"];
  const expected = {
    anthropic: ["low", "low", "low", "xhigh", "max", "novel"],
    bedrock: ["low", "low", "low", "xhigh", "max", "novel"],
    gemini: ["low", "minimal", "low", "high", "high", "novel"],
    ollama: [false, "low", "low", "high", "max", "novel"],
    chat: scale,
    responses: scale,
  };
  const sentTo = (model, read) =>
    Promise.all(scale.map(async (reasoningEffort) => read(await bodyOf(model, { reasoningEffort }))));
  for (const [wire, model] of Object.entries(WIRES)) {
    assert.deepEqual(await sentTo(model, (body) => PARAMS[wire](body)[2]), expected[wire], wire);
  }
  assert.deepEqual(
    await sentTo("google/gemini-2.5-flash", (body) => body.generationConfig.thinkingConfig.thinkingBudget),
    [0, 1024, 1024, 24576, 24576, undefined],
  );
});

test("DeepSeek and Kimi get a blank reasoning on a turn that has none, and their own where it has", async () => {
  const [call, result] = toolTurn({ text: "x" });
  const reasoningSentTo = async (model, turn) =>
    (await bodyOf(model, { messages: [user("hi"), turn, result], tools: [READ_FILE] })).messages[1].reasoning_content;
  for (const model of ["opencode/deepseek-v4-pro", "opencode/kimi-k3"]) {
    const echo = { source: `openai-chat:${model}`, data: { reasoning: { reasoning_content: "hmm" } } };
    assert.equal(await reasoningSentTo(model, call), " ");
    assert.equal(await reasoningSentTo(model, { ...call, echo }), "hmm");
  }
  assert.equal(await reasoningSentTo("openai/moonshotai/kimi-k2-instruct", call), undefined);
});

test("a tool's image goes inside its result on Gemini, and after it on Gemini 2", async () => {
  const audio = { mediaType: "audio/wav", data: "V0FW" };
  const fields = { messages: [user("hi"), ...toolTurn({ text: "x", media: [PNG, audio] })], tools: [READ_FILE] };
  const typesOf = (parts) => parts?.map(({ inlineData }) => inlineData.mimeType);
  for (const [model, expected] of [
    ["google/gemini-3.8-flash", [["image/png"], ["audio/wav"]]],
    ["google/gemini-2.5-pro", [undefined, ["image/png", "audio/wav"]]],
  ]) {
    const [{ functionResponse }, ...beside] = (await bodyOf(model, fields)).contents[2].parts;
    assert.deepEqual([typesOf(functionResponse.parts), typesOf(beside)], expected);
  }
});

test("Mistral's models get ids of nine letters and digits", async () => {
  const turns = ["toolu_01AbC", "D681PevKs", "call_3_0"].flatMap((id) => toolTurn({ text: "x" }, "", id));
  const { sent } = await ask("openai/devstral-latest", { messages: [user("hi"), ...turns], tools: [READ_FILE] });
  assertValidRequest(sent);
  assert.deepEqual(
    sent.body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []),
    ["call00001", "D681PevKs", "call00002"],
  );
});
