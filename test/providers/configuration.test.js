import assert from "node:assert/strict";
import { test } from "node:test";
import { checkProvider } from "../../src/providers/check.ts";
import { registerKnownSecrets } from "../../src/providers/credentials.ts";
import { parseModelId } from "../../src/providers/model-id.ts";
import { AWS_ENV } from "../support/wires.js";
import { CANARY, eventually, scenario } from "../support/world.js";
import { ask, connect, fakeRuntime, NEVER, requestOf } from "./in-process.js";

const urlOf = async (model, env, providers) => (await ask(model, {}, { env, providers })).sent.url;
const headersOf = async (model, env, providers) => (await ask(model, {}, { env, providers })).sent.headers;

async function assertRefused(kind, pattern, model, env, providers) {
  const { error, requests, runtime } = await ask(model, {}, { env, providers });
  assert.deepEqual([error?.kind, requests], [kind, []], model);
  assert.match(error.message, pattern);
  assert.ok(!error.message.includes(CANARY), error.message);
  assert.deepEqual(await checkProvider(runtime, model), [{ level: "error", message: error.message }]);
}

test("a model string splits at its first slash", () => {
  assert.deepEqual(parseModelId(" OpenRouter/Meta/Llama:free "), { provider: "openrouter", model: "Meta/Llama:free" });
  for (const id of ["", "gpt", "/m", "openai/", " / "]) assert.throws(() => parseModelId(id), { kind: "config" }, id);
});

test("each vendor's default address and the header of its key", async () => {
  const expected = {
    "anthropic/m": ["https://api.anthropic.com/v1/messages", "x-api-key"],
    "openai/m": ["https://api.openai.com/v1/responses", "authorization"],
    "ollama/m": ["http://localhost:11434/api/chat", undefined],
    "opencode/claude-m": ["https://opencode.ai/zen/v1/messages", "x-api-key"],
    "opencode/qwen3": ["https://opencode.ai/zen/v1/messages", "x-api-key"],
    "opencode/grok-m": ["https://opencode.ai/zen/v1/responses", "authorization"],
    "opencode/gemini-m": ["https://opencode.ai/zen/v1/models/gemini-m:generateContent", "x-goog-api-key"],
    "opencode/kimi-m": ["https://opencode.ai/zen/v1/chat/completions", "authorization"],
    "bedrock/a:0": ["https://bedrock-runtime.eu-west-1.amazonaws.com/model/a%3A0/converse", undefined],
    "google/models/m": ["https://generativelanguage.googleapis.com/v1beta/models/m:generateContent", "x-goog-api-key"],
    "minimax/m": ["https://api.minimax.io/anthropic/v1/messages", "x-api-key"],
    "openrouter/a/m": ["https://openrouter.ai/api/v1/chat/completions", "authorization"],
    "atlascloud/m": ["https://api.atlascloud.ai/v1/chat/completions", "authorization"],
    "litellm/m": ["http://localhost:4000/v1/chat/completions", "authorization"],
  };
  for (const [model, [url, header]] of Object.entries(expected)) {
    const { sent, runtime } = await ask(model, {}, { env: { AXE_OPENAI_BASE_URL: "" } });
    assert.deepEqual(
      [sent.url, Object.keys(sent.headers).find((name) => sent.headers[name].includes(CANARY))],
      [url, header],
    );
    assert.deepEqual(await checkProvider(runtime, model), []);
  }
});

test("base URLs as people write them", async () => {
  const cases = [
    ["openai", "https://h.test", "https://h.test/v1/chat/completions"],
    ["openai", " HTTPS://H.test/v1// \n", "https://h.test/v1/chat/completions"],
    ["openai", "https://h.test/openai/v4?api-version=1#top", "https://h.test/openai/v4/chat/completions?api-version=1"],
    ["openai", "https://api.openai.com", "https://api.openai.com/v1/responses"],
    ["anthropic", "https://h.test/v1/", "https://h.test/v1/messages"],
    ["anthropic", "https://h.test/gateway", "https://h.test/gateway/v1/messages"],
    ["opencode", "https://h.test/zen/go/v1", "https://h.test/zen/go/v1/chat/completions"],
    ["google", "https://h.test/v1beta", "https://h.test/v1beta/models/m:generateContent"],
    ["ollama", "http://h.test:1/v1", "http://h.test:1/api/chat"],
    ["ollama", "http://h.test:1/api/chat", "http://h.test:1/api/chat"],
    ["openai", "https://h.test/v1/chat/completions", "https://h.test/v1/chat/completions"],
    ["openai", "https://api.openai.com/v1/responses", "https://api.openai.com/v1/responses"],
    ["anthropic", "https://h.test/v1/messages", "https://h.test/v1/messages"],
  ];
  for (const [provider, base, url] of cases) {
    assert.equal(await urlOf(`${provider}/m`, { [`AXE_${provider.toUpperCase()}_BASE_URL`]: base }), url);
  }
  const { sent } = await ask(
    "google/a?b/../c",
    { stream: true },
    { env: { AXE_GOOGLE_BASE_URL: "https://h.test?x=1" } },
  );
  assert.equal(sent.url, "https://h.test/v1beta/models/a%3Fb%2F..%2Fc:streamGenerateContent?alt=sse&x=1");
});

test("OLLAMA_HOST is read as Ollama reads it", async () => {
  const cases = {
    "h.test": "http://h.test:11434",
    "h.test:99/sub": "http://h.test:99/sub",
    "0.0.0.0": "http://127.0.0.1:11434",
    "http://[::]:99": "http://[::1]:99",
    ":99": "http://127.0.0.1:99",
    "[::1]": "http://[::1]:11434",
    "[::1]:99": "http://[::1]:99",
    "::1": "http://[::1]:11434",
    "http://h.test": "http://h.test",
    '"https://h.test"': "https://h.test",
    "ollama.com": "https://ollama.com",
  };
  for (const [OLLAMA_HOST, base] of Object.entries(cases))
    assert.equal(await urlOf("ollama/m", { OLLAMA_HOST }), `${base}/api/chat`);
});

test("the environment wins over config.toml, and a key's stray line end is dropped", async () => {
  const providers = {
    anthropic: { api_key: "from-file\r\n", api_key_command: "exit 1", base_url: "https://file.test" },
  };
  const env = { ANTHROPIC_API_KEY: " from-env\n", AXE_ANTHROPIC_BASE_URL: "https://env.test" };
  const first = (await ask("anthropic/m", {}, { env, providers })).sent;
  const second = (await ask("anthropic/m", {}, { env: { ANTHROPIC_API_KEY: " " }, providers })).sent;
  assert.deepEqual([first.headers["x-api-key"], new URL(first.url).host], ["from-env", "env.test"]);
  assert.deepEqual([second.headers["x-api-key"], new URL(second.url).host], ["from-file", "file.test"]);
});

test("a custom provider needs only an address, and `api` also changes a built-in", async () => {
  const providers = {
    "my-llm": { base_url: "https://h.test", headers: { "X-Team": "${TEAM}" } },
    ollama: { api: "anthropic" },
  };
  const bare = await headersOf("my-llm/m", { TEAM: "red" }, providers);
  assert.deepEqual([bare.authorization, bare["x-team"]], [undefined, "red"]);
  assert.equal(
    (await headersOf("my-llm/m", { TEAM: "red", MY_LLM_API_KEY: "k" }, providers)).authorization,
    "Bearer k",
  );
  assert.equal(await urlOf("ollama/m", {}, providers), "http://localhost:11434/v1/messages");
  assert.equal(
    (await headersOf("gate/m", { AXE_GATE_BASE_URL: "https://me:p%40ss@h.test" })).authorization,
    `Basic ${btoa("me:p@ss")}`,
  );
});

test("OpenRouter's attribution", async () => {
  const providers = { openrouter: { referer: "https://app.test", title: "ignored", categories: "cli" } };
  const headers = await headersOf("openrouter/m", { AXE_OPENROUTER_TITLE: "My 斧" }, providers);
  assert.deepEqual(
    [headers["http-referer"], headers["x-openrouter-title"], headers["x-openrouter-categories"]],
    ["https://app.test", "My %E6%96%A7", "cli"],
  );
});

test("bad configuration is refused before any request, and by the check in the same words", async () => {
  await assertRefused("usage", /unknown provider "antropic"\. Did you mean "anthropic"\?/, "antropic/m");
  await assertRefused("usage", /Did you mean "google"/, "gemini/m");
  await assertRefused("usage", /unknown provider/, "constructor/m");
  await assertRefused("config", /Set GEMINI_API_KEY, or api_key under \[providers\.google\]/, "google/m", {
    GEMINI_API_KEY: "",
  });
  await assertRefused("config", /OPENAI_API_KEY holds a line break/, "openai/m", { OPENAI_API_KEY: `${CANARY}a\nb` });
  await assertRefused("config", /AXE_OPENAI_BASE_URL is not a URL/, "openai/m", {
    AXE_OPENAI_BASE_URL: `me:${CANARY}@h.test`,
  });
  await assertRefused("config", /has no address/, "mine/m", {}, { mine: { api_key: "k" } });
  await assertRefused("config", /the header "x" under/, "openai/m", {}, { openai: { headers: { x: "a\r\nb: c" } } });
  await assertRefused("config", /variable UNSET/, "openai/m", {}, { openai: { headers: { x: "${UNSET}" } } });
  await assertRefused("config", /needs a region/, "bedrock/m", { AWS_REGION: "" });
  await assertRefused("config", /not an AWS region/, "bedrock/m", { AWS_REGION: "h.test/" });
  await assertRefused("config", /no AWS credentials/, "bedrock/m", { AWS_ACCESS_KEY_ID: "" });
  await assertRefused("config", /HTTPS_PROXY is not/, "openai/m", { HTTPS_PROXY: `socks5://me:${CANARY}@h.test` });
});

test("the check warns of a key sent unencrypted", async () => {
  const [plain] = await checkProvider(fakeRuntime({ env: { AXE_OPENAI_BASE_URL: "http://h.test" } }), "openai/m");
  assert.match(`${plain.level}: ${plain.message}`, /^warning: .*unencrypted/);
});

test("every credential in the environment and config.toml is known before any provider is used", () => {
  const secret = (name) => `${CANARY}${name}-secret`;
  const env = {
    ANY_API_KEY: secret("a"),
    AWS_SESSION_TOKEN: secret("b"),
    https_proxy: `me:${secret("c%40")}@h.test`,
    AXE_X_BASE_URL: `https://h.test?key=${secret("d")}`,
  };
  const headers = { Authorization: `Bearer ${secret("g")}`, "X-Title": "an ordinary long title" };
  const runtime = fakeRuntime({
    env,
    providers: { x: { api_key: secret("e"), base_url: `https://me:${secret("f")}@h.test`, headers } },
  });
  registerKnownSecrets(runtime);
  for (const name of ["a", "b", "c%40", "c@", "d", "e", "f", "g"])
    assert.equal(runtime.secrets.redact(secret(name)), "[redacted]", name);
  assert.equal(runtime.secrets.redact(AWS_ENV.AWS_SECRET_ACCESS_KEY), "[redacted]");
  assert.equal(runtime.secrets.redact(headers["X-Title"]), headers["X-Title"]);
});

scenario(
  "api_key_command runs once for all runs of a process, again when its key is old, and never for the check",
  async (world) => {
    const providers = {
      openai: { api_key_command: `echo >> ${world.path("count")}; printf '${CANARY}vault\\nlogin: me\\n'` },
    };
    const runtime = fakeRuntime({ env: { OPENAI_API_KEY: "" }, providers });
    assert.deepEqual([await checkProvider(runtime, "openai/m"), world.exists("count")], [[], false]);

    const [model] = await Promise.all([connect(runtime, "openai/m"), connect(runtime, "openai/n")]);
    await model(requestOf(), { signal: NEVER });
    assert.deepEqual([world.read("count"), runtime.requests[0].headers.authorization], ["\n", `Bearer ${CANARY}vault`]);
    assert.equal(runtime.secrets.redact(`${CANARY}vault`), "[redacted]");

    runtime.host.now = () => Date.now() + 3_600_000;
    await model(requestOf(), { signal: NEVER });
    assert.equal(world.read("count"), "\n\n");
  },
);

scenario("api_key_command that fails, floods, prints nothing or leaves a child", async (world) => {
  world.agent();
  const outcomes = [
    [`echo ${CANARY}x; echo ${CANARY}y >&2; exit 7`, 2, /failed with exit code 7/],
    ["yes", 2, /more than 64 KiB/],
    ["true", 2, /printed nothing/],
    ["head -c 500000 /dev/zero >&2 || exit 1; sleep 600 & echo key", 0, /^$/],
  ];
  for (const [command, code, pattern] of outcomes) {
    world.write("config/axe/config.toml", `[providers.openai]\napi_key_command = '${command}'\n`);
    const result = await world.run([], { env: { OPENAI_API_KEY: "" } });
    assert.match(result.stderr, pattern);
    assert.equal(result.code, code);
  }
});

scenario("api_key_command that hangs ends with the run's deadline", async (world) => {
  world.agent("timeout = 2");
  world.write("config/axe/config.toml", "[providers.openai]\napi_key_command = 'echo $$ > pid; exec sleep 600'\n");
  assert.equal((await world.run([], { env: { OPENAI_API_KEY: "" } })).code, 3);
  const { processes } = fakeRuntime().host;
  await eventually(() => !processes.isAlive(Number(world.read("work/pid"))));
});
