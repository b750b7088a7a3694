import assert from "node:assert/strict";
import { test } from "node:test";
import { AxeError, exitCodeOf } from "../../src/core/errors.ts";
import { ProviderError } from "../../src/providers/error.ts";
import { retryAfterMs } from "../../src/providers/error-body.ts";
import { withFallback } from "../../src/providers/fallback.ts";
import { backoffMs, withRetry } from "../../src/providers/retry.ts";
import { encodeEvent, WIRES } from "../support/wires.js";
import { CANARY } from "../support/world.js";
import { ask, NEVER } from "./in-process.js";

const errorFor = async (reply, model = "openai/m", env = {}) => (await ask(model, {}, { replies: [reply], env })).error;
const page = (status, text) => ({ status, type: "text/html", frames: [Buffer.from(text)] });

test("each status has its exit code and its chance of a retry, on every wire", async () => {
  const groups = [
    [[400, 404, 413, 422], 1, false],
    [[301, 307, 401, 402, 403, 407], 3, false],
    [[408, 409, 429, 500, 502, 503, 529], 3, true],
  ];
  for (const model of Object.values(WIRES)) {
    for (const [statuses, code, retryable] of groups) {
      for (const status of statuses) {
        const error = await errorFor({ status, json: { error: { message: "its words" } } }, model);
        assert.deepEqual(
          [exitCodeOf(error), error.retryable, error.status],
          [code, retryable, status],
          `${model} ${status}`,
        );
        assert.match(error.message, new RegExp(`^\\w+ \\(http\\S+\\) answered ${status}: its words\\. \\w`));
      }
    }
  }
});

test("the provider's words are found in each shape", async () => {
  const shapes = [
    [{ error: "plain" }, /: plain\./],
    [{ Message: "aws" }, /: aws\./],
    [{ detail: "fastapi" }, /: fastapi\./],
    [[{ error: { message: "listed", status: "INTERNAL" } }], /: listed \(INTERNAL\)\./],
    [{ type: "error", error: { type: "ModelError", message: "zen" } }, /: zen \(ModelError\)\./],
    [{ error: { message: "Provider returned error", metadata: { raw: "upstream" } } }, /error: upstream\./],
    [{ odd: 1 }, /: \{"odd":1\}\./],
    [{}, /500\. Try/],
  ];
  for (const [json, pattern] of shapes) assert.match((await errorFor({ status: 500, json })).message, pattern);
});

test("an HTML page becomes its title, and any body one short line with no control character", async () => {
  const html = `<!DOCTYPE html>\n<html><head><title>Bad gateway</title></head><body>${"<p>x</p>".repeat(50_000)}`;
  assert.match((await errorFor(page(502, html))).message, /502: an HTML page titled "Bad gateway"\. Try/);
  assert.match(
    (await errorFor(page(200, html))).message,
    /cannot be read: an HTML page titled "Bad gateway"\. Check that the base URL/,
  );
  const { message } = await errorFor(page(500, "a\r\n\x1b[2J\x9b".repeat(50_000)));
  assert.ok(message.length < 800);
  assert.doesNotMatch(message, /\p{Cc}/u);
});

test("a key that the provider quotes is masked: long, short, or where the quote is cut", async () => {
  for (const key of [`${CANARY}long`, "hunter2", "k+(1"]) {
    for (const padding of ["", "x ".repeat(243)]) {
      const { message } = await errorFor({ status: 401, json: { error: `${padding}bad key ${key}.` } }, "openai/m", {
        OPENAI_API_KEY: key,
      });
      assert.ok(!message.includes(key.slice(0, 4)), message);
      assert.match(message, /Check the key from OPENAI_API_KEY/);
    }
  }
  const { message } = await errorFor({ status: 401, json: { error: "p4ss q5" } }, "gate/m", {
    AXE_GATE_BASE_URL: "https://me:p4ss@h.test?key=q5",
  });
  assert.doesNotMatch(message, /p4ss|q5/);
});

test("an exhausted quota is not retried", async () => {
  const errors = [
    { type: "insufficient_quota" },
    { code: "project_spend_limit_exceeded" },
    { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } },
    { type: "FreeUsageLimitError" },
    { details: [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] }] },
  ];
  for (const error of errors) {
    const { retryable, message } = await errorFor({ status: 429, json: { error } });
    assert.deepEqual([retryable, /billing/.test(message)], [false, true], message);
  }
});

test("an empty account is an outage whatever its status, so a fallback takes over", async () => {
  const cases = [
    [400, { type: "invalid_request_error", message: "Your credit balance is too low to access the Anthropic API." }],
    [400, { type: "invalid_request_error", message: "You have reached your specified workspace API usage limits." }],
    [400, { code: "billing_hard_limit_reached" }],
    [500, { type: "api_error", message: "insufficient balance (1008)" }],
    [429, { message: "Too many tokens per day, please wait before trying again." }],
  ];
  for (const [status, said] of cases) {
    const error = await errorFor({ status, json: { error: said } });
    assert.deepEqual([exitCodeOf(error), error.retryable], [3, false], error.message);
    assert.match(error.message, /check its billing/);
  }
});

test("x-should-retry decides, but never for 400, 401 or 403", async () => {
  for (const [status, advice, expected] of [
    [500, "false", false],
    [424, "true", true],
    [400, "true", false],
    [401, "true", false],
  ]) {
    assert.equal((await errorFor({ status, json: {}, headers: { "x-should-retry": advice } })).retryable, expected);
  }
});

test("Google's 400 for a bad key is a failure to authenticate, and its delay comes in the body", async () => {
  assert.equal(
    exitCodeOf(await errorFor({ status: 400, json: { error: { details: [{ reason: "API_KEY_INVALID" }] } } })),
    3,
  );
  assert.equal(
    (await errorFor({ status: 429, json: { error: { details: [{ retryDelay: "1.5s" }] } } })).retryAfterMs,
    1500,
  );
});

test("an error inside a stream counts as the status that it stands for", async () => {
  const cases = [
    ["bedrock", { throttlingException: { message: "x" } }, 429, true],
    ["bedrock", { validationException: { message: "x" } }, 400, false],
    ["anthropic", { type: "error", error: { type: "rate_limit_error" } }, 429, true],
    ["anthropic", { type: "error", error: { type: "billing_error" } }, 402, false],
    ["responses", { type: "response.failed", response: { error: { code: "image_too_large" } } }, 400, false],
    ["responses", { type: "error", code: "context_length_exceeded", message: "x" }, 400, false],
    ["chat", { choices: [{ finish_reason: "error" }] }, undefined, true],
    ["chat", { choices: [{ finish_reason: "insufficient_system_resource" }] }, undefined, true],
    ["chat", { choices: [{ finish_reason: "network_error" }] }, undefined, true],
  ];
  for (const [wire, event, status, retryable] of cases) {
    const error = await errorFor({ type: "text/event-stream", frames: [encodeEvent(wire, event)] }, WIRES[wire]);
    assert.deepEqual([error.status, error.retryable], [status, retryable], error.message);
  }
});

test("a rejected parameter is named as the agent file names it", async () => {
  const fixFor = async (message) => (await errorFor({ status: 400, json: { error: { message } } })).message;
  assert.match(await fixFor("`temperature` is deprecated for this model"), /remove params\.temperature/);
  assert.match(await fixFor("max_tokens: 16384 > 4096"), /Set params\.max_tokens/);
  assert.match(await fixFor("input length and max_tokens exceed context limit"), /Send less/);
  assert.match(await fixFor("The input token count (9) exceeds the maximum number of tokens allowed"), /Send less/);
  assert.match(await fixFor('invalid think value: "lots"'), /remove params\.reasoning_effort/);
  assert.match(await fixFor("Unsupported value: 'reasoning.effort'"), /remove params\.reasoning_effort/);
});

test("JSON nested without end is the provider's failure, in a reply and in an error", async () => {
  const deep = `${"[".repeat(30_000)}${"]".repeat(30_000)}`;
  for (const [status, text] of [
    [500, `{"error":{"details":${deep}}}`],
    [200, `{"error":{"details":${deep}}}`],
    [200, `{"content":[{"type":"novel","data":${deep}}]}`],
  ]) {
    assert.equal((await errorFor({ status, frames: [Buffer.from(text)] }, WIRES.anthropic)).kind, "provider");
  }
});

test("Retry-After in each form", () => {
  const now = Date.parse("2026-01-01T00:00:00Z");
  const forms = {
    2: 2000,
    0.5: 500,
    "Thu, 01 Jan 2026 00:00:07 GMT": 7000,
    "Wed, 31 Dec 2025 00:00:00 GMT": 0,
    soon: undefined,
    "-1": undefined,
  };
  for (const [value, ms] of Object.entries(forms)) assert.equal(retryAfterMs({ "retry-after": value }, now), ms, value);
  assert.equal(retryAfterMs({ "retry-after-ms": "30", "retry-after": "1" }, now), 30);
});

test("the three backoffs, their jitter and their ceiling", () => {
  const delays = (backoff, chance) =>
    [1, 2, 3, 5000].map((attempt) =>
      backoffMs({ backoff, initial_delay_ms: 100, max_delay_ms: 1000 }, attempt, chance),
    );
  assert.deepEqual(delays("fixed", 0.5), [100, 100, 100, 100]);
  assert.deepEqual(delays("linear", 0.5), [100, 200, 300, 1000]);
  assert.deepEqual(delays("exponential", 0), [100, 200, 400, 1000]);
  assert.deepEqual(delays("exponential", 0.5), [125, 250, 500, 1000]);
});

/** A model that always fails, after showing `text`, and counts its calls. */
function failing(error, text) {
  const model = async (_, { onText }) => {
    model.calls++;
    if (text) onText?.(text);
    throw error;
  };
  return Object.assign(model, { calls: 0 });
}

const outage = (details) => new ProviderError("provider", "down", { retryable: true, ...details });

function retrying(model, events = []) {
  const retry = { max_retries: 2, backoff: "fixed", initial_delay_ms: 1, max_delay_ms: 5 };
  return withRetry(model, {
    agent: { spec: { retry } },
    host: { now: () => 0 },
    deadline: 600_000,
    emit: (event) => events.push(event),
  });
}

test("retry: Retry-After outranks max_delay_ms, but a wait past the deadline is not begun", async () => {
  for (const [retryAfter, delays] of [
    [undefined, [1, 1]],
    [20, [20, 20]],
    [600_000, []],
  ]) {
    const events = [];
    const model = failing(outage({ retryAfterMs: retryAfter }));
    await assert.rejects(retrying(model, events)({}, { signal: NEVER }), /down/);
    assert.deepEqual([events.map((event) => event.delay_ms), model.calls], [delays, delays.length + 1]);
  }
});

test("retry: an abort ends the wait", async () => {
  const controller = new AbortController();
  const events = { push: () => controller.abort(new Error("stopped")) };
  await assert.rejects(
    retrying(failing(outage({ retryAfterMs: 500_000 })), events)({}, { signal: controller.signal }),
    /stopped/,
  );
});

test("neither retry nor fallback follows shown text, a bad request or the run's own end", async () => {
  const cases = [
    [failing(outage(), "shown"), { signal: NEVER, onText: () => {} }],
    [failing(new ProviderError("request", "bad")), { signal: NEVER }],
    [failing(new AxeError("timeout", "deadline")), { signal: AbortSignal.abort() }],
  ];
  for (const [first, call] of cases) {
    const second = failing(outage());
    await assert.rejects(
      withFallback(
        [
          { id: "a", model: retrying(first) },
          { id: "b", model: second },
        ],
        assert.fail,
      )({}, call),
    );
    assert.deepEqual([first.calls, second.calls], [1, 0]);
  }
});

test("fallback goes down the list once and stays with the model that answered", async () => {
  const [a, b] = [failing(outage(), "unseen"), failing(outage({ retryable: false }))];
  const warnings = [];
  const model = withFallback(
    [
      { id: "a", model: a },
      { id: "b", model: b },
      { id: "c", model: async () => "reply" },
    ],
    (message) => warnings.push(message),
  );
  for (const _ of [1, 2]) assert.equal(await model({}, { signal: NEVER }), "reply");
  assert.deepEqual([a.calls, b.calls], [1, 1]);
  assert.deepEqual(warnings, ["a failed, so b takes over: down", "b failed, so c takes over: down"]);
});
