// The built program against a provider that misbehaves, on every wire, streamed and not.
import assert from "node:assert/strict";
import fs from "node:fs";
import { describe } from "node:test";
import { failure, HANG } from "../support/mock-provider.js";
import { AWS_ENV, encodeEvent, encodeReply, isStreamed, STREAM_ERRORS, say, WIRES, wireOf } from "../support/wires.js";
import { AXE, eventually, needs, scenario } from "../support/world.js";
import { assertValidRequest } from "./valid-request.js";

const COUNTING_CALL = {
  text: "Let me count. ",
  calls: [["edit_file", { path: "count", old_string: "runs:", new_string: "runs:I" }, "a"]],
};
const ANSWER = { text: "The whole answer." };
const NEEDS_LINUX = needs("Linux", process.platform === "linux");
const GARBAGE = Buffer.from('data: {"broken\n\n');

const retries = (count, idleMs = 0) =>
  `[retry]\nmax_retries = ${count}\ninitial_delay_ms = 0\nidle_timeout_ms = ${idleMs}`;

/** Sends `bytes` of a reply with status 200, and then does `ending`. */
const partial = (type, bytes, ending) => (response) => {
  response.writeHead(200, { "content-type": type }).flushHeaders();
  response.write(bytes, () => ending(response));
};
const ENDINGS = {
  reset: (response) => response.destroy(),
  end: (response) => response.end(),
  corrupt: (response) => response.end(GARBAGE),
};

/** What has arrived at each stage of a reply: nothing, each event and half of each, up to where it is complete. */
function stagesOf(wire, stream, script) {
  const { type, frames } = encodeReply(wire, stream, script);
  const afterStop = stream ? ({ chat: 2, bedrock: 1 }[wire] ?? 0) : 0;
  const stages = frames.slice(0, frames.length - afterStop).flatMap((frame, index) => {
    const before = Buffer.concat(frames.slice(0, index));
    return [before, Buffer.concat([before, frame.subarray(0, frame.length >> 1)])];
  });
  return { type, stages };
}

function faultsOf(wire, stream, script) {
  const { type, stages } = stagesOf(wire, stream, script);
  const whole = Buffer.concat(encodeReply(wire, stream, script).frames);
  const boundaries = stages.filter((_, index) => index % 2 === 0);
  const reported = stream ? encodeEvent(wire, STREAM_ERRORS[wire]) : Buffer.from('{"error":{"message":"too busy"}}');
  return [
    ENDINGS.reset,
    ...[408, 429, 500, 502, 503, 529].map((status) => failure(status)),
    { status: 200, headers: { "content-type": "text/html" }, body: "<html><title>Log in</title>" },
    ...stages.flatMap((bytes) => Object.values(ENDINGS).map((ending) => partial(type, bytes, ending))),
    // The rest of a good reply must not make up for these.
    ...boundaries.flatMap((bytes) =>
      [reported, GARBAGE].map((bad) =>
        partial(type, Buffer.concat([bytes, bad, whole.subarray(bytes.length)]), ENDINGS.end),
      ),
    ),
  ];
}

function processesIn(folder) {
  return fs.readdirSync("/proc").filter((pid) => {
    try {
      return fs.readlinkSync(`/proc/${pid}/cwd`) === folder;
    } catch {
      return false;
    }
  });
}

describe("the fault matrix", { concurrency: 4 }, () => {
  for (const [wire, model] of Object.entries(WIRES)) {
    for (const stream of [false, true]) {
      const title = `${wire}, ${stream ? "streamed" : "whole"}`;
      const run = (world, ...flags) => world.run([`--stream=${stream}`, ...flags], { env: AWS_ENV });

      scenario(
        `${title}: retries outlast every fault at every stage, with no tool run twice and no text repeated`,
        async (world, t) => {
          const [first, second] = [COUNTING_CALL, ANSWER].map((script) => faultsOf(wire, stream, script));
          world.write("work/count", "runs:");
          world.agent(`tools = ["edit_file"]\n${retries(500)}`, { model });
          world.reply(...first, say(COUNTING_CALL), ...second, say(ANSWER));
          const { code, stdout, stderr } = await run(world);
          assert.deepEqual([code, stdout, stderr, world.read("work/count")], [0, ANSWER.text, "", "runs:I"]);
          assert.equal(world.requests.length, first.length + second.length + 2);
          assert.equal(new Set(world.requests.map(({ raw }) => raw)).size, 2, "a retry repeats its request");
          assert.equal(isStreamed(world.last), stream);
          t.diagnostic(`${first.length + second.length} faults`);
        },
      );

      scenario(
        `${title}: silence at any stage times out, and no call of the unfinished reply runs`,
        async (world, t) => {
          const { type, stages } = stagesOf(wire, stream, COUNTING_CALL);
          world.write("work/count", "runs:");
          world.agent(`tools = ["edit_file"]\n${retries(stages.length, 50)}`, { model });
          world.reply(HANG, ...stages.map((bytes) => partial(type, bytes, HANG)));
          const { code, json } = await run(world, "--json");
          assert.deepEqual(
            [code, json.error.kind, json.retry_attempts, json.content],
            [3, "timeout", stages.length, ""],
          );
          assert.match(json.error.message, /silent for 50 ms/);
          assert.equal(world.read("work/count"), "runs:");
          t.diagnostic(`${stages.length + 1} faults`);
        },
      );

      scenario(`${title}: a stall ends at the run's deadline, and leaves no process`, NEEDS_LINUX, async (world) => {
        const { type, stages } = stagesOf(wire, stream, ANSWER);
        const command = "sleep 600 & echo started > marker";
        world.agent(`tools = ["run_command"]\ntimeout = 4\n${retries(2)}\n[shell]\nsandbox = "off"`, { model });
        world.reply(say({ calls: [["run_command", { command }]] }), partial(type, stages.at(-1), HANG));
        const { code, json } = await run(world, "--json");
        assert.deepEqual([code, json.error.kind, json.retry_attempts], [3, "timeout", 0]);
        assert.deepEqual([world.requests.length, world.read("work/marker")], [2, "started\n"]);
        await eventually(() => processesIn(world.cwd).length === 0);
      });

      scenario(`${title}: a reply that dies exits 3, and shown text rules out retry and fallback`, async (world) => {
        const { type, stages } = stagesOf(wire, stream, ANSWER);
        world.agent(`fallback_models = ["${model}2"]\n${retries(1)}`, { model });
        world.reply(partial(type, stages.at(-1), ENDINGS.reset));
        const { code, stdout, stderr } = await run(world);
        assert.deepEqual([code, stdout, world.requests.length], stream ? [3, ANSWER.text, 1] : [3, "", 4]);
        assert.match(stderr, /cut off before its end/);
      });

      scenario(`${title}: the turns of a tool loop share one connection`, async (world) => {
        world.agent('tools = ["list_directory"]', { model });
        const lateEnd = (response, request) => {
          const { type, frames } = encodeReply(wireOf(request), stream, { calls: [["list_directory", { path: "." }]] });
          partial(type, Buffer.concat(frames), () => setTimeout(() => response.end(), 5))(response);
        };
        world.reply(lateEnd, lateEnd, say(ANSWER));
        assert.equal((await run(world)).stdout, ANSWER.text);
        assert.equal(new Set(world.requests.map(({ socket }) => socket)).size, 1);
      });
    }

    scenario(`${wire}: a fallback on each other wire goes on with its conversation`, async (world) => {
      world.write("work/note", "NOTE");
      const signed = {
        text: " ",
        calls: [
          ["read_file", { path: "note" }, "same"],
          ["read_file", { path: "note" }],
        ],
        signature: "SIGNED",
      };
      // Each model in the chain calls tools once and then fails, so each reads what all before it wrote.
      const others = Object.keys(WIRES).filter((other) => other !== wire);
      world.agent(`tools = ["read_file"]\nfallback_models = ${JSON.stringify(others.map((other) => WIRES[other]))}`, {
        model,
      });
      world.reply(...others.flatMap(() => [say(signed), failure(503)]), say(ANSWER));
      const { code, stdout, stderr } = await world.run([], { env: AWS_ENV });
      assert.deepEqual([code, stdout, stderr.match(/takes over/g).length], [0, ANSWER.text, 5]);
      assert.doesNotMatch(stderr, /Try again/);

      const takeovers = world.requests.filter((_, index) => index % 2 === 0);
      assert.deepEqual(takeovers.map(wireOf), [wire, ...others]);
      for (const [index, request] of takeovers.entries()) {
        assert.deepEqual(
          assertValidRequest(request).map((text) => text.trim()),
          Array(2 * index).fill("1: NOTE"),
        );
        assert.doesNotMatch(request.raw, /SIGNED/);
      }
    });
  }
});

scenario("a reply that trickles for ever ends at the run's deadline, with no fallback", async (world) => {
  world.agent(`timeout = 1\nfallback_models = ["anthropic/m"]\n${retries(3, 60_000)}`);
  world.reply(
    partial("text/event-stream", ":\n", (response) => {
      const timer = setInterval(() => response.write(": still here\n"), 20);
      response.on("close", () => clearInterval(timer));
    }),
  );
  const { code, json } = await world.run(["--stream", "--json"]);
  assert.deepEqual([code, json.error.kind, json.retry_attempts], [3, "timeout", 0]);
  assert.ok(world.requests.every((request) => wireOf(request) === "chat"));
});

scenario("a complete stream that stays open, or is then reset, is still an answer", async (world) => {
  const { type, frames } = encodeReply("chat", true, ANSWER);
  world.agent();
  for (const ending of [HANG, ENDINGS.reset]) {
    world.reply(partial(type, Buffer.concat(frames), ending));
    const { code, stdout } = await world.run(["--stream"]);
    assert.deepEqual([code, stdout], [0, ANSWER.text]);
  }
});

scenario("a kept connection that has died costs no retry, but a new one that dies is a failure", async (world) => {
  world.agent('tools = ["list_directory"]');
  const call = say({ calls: [["list_directory", { path: "." }]] });
  for (const [replies, expected] of [
    [
      [call, ENDINGS.reset, say(ANSWER)],
      [0, 3],
    ],
    [
      [call, ENDINGS.reset],
      [3, 3],
    ],
    [[ENDINGS.reset], [3, 1]],
  ]) {
    world.requests.length = 0;
    world.reply(...replies);
    const { code, json } = await world.run(["--json"]);
    assert.deepEqual([code, world.requests.length, json.retry_attempts], [...expected, 0]);
  }
});

scenario("a redirect is not followed, so the key stays where it was sent", async (world) => {
  let visits = 0;
  const elsewhere = await world.serve((_, response) => response.end(String(++visits)));
  world.agent(retries(2));
  world.reply({ status: 307, headers: { location: `${elsewhere}/v2` }, body: "" });
  const { code, stderr } = await world.run();
  assert.deepEqual([code, visits, world.requests.length], [3, 0, 1]);
  assert.ok(stderr.includes(`a redirect to ${elsewhere}/v2`), stderr);
});

const megabyte = (text) => Buffer.from(text.repeat(Math.ceil(2 ** 20 / text.length)));
const ENDLESS = {
  "JSON body": ["chat", 200, "application/json", megabyte(" ")],
  event: ["chat", 200, "text/event-stream", megabyte("x")],
  line: ["ollama", 200, "application/x-ndjson", megabyte("x")],
  "stream of text": [
    "chat",
    200,
    "text/event-stream",
    encodeEvent("chat", { choices: [{ delta: { content: "x".repeat(60_000) } }] }),
  ],
  "stream of frames": [
    "bedrock",
    200,
    "application/vnd.amazon.eventstream",
    encodeEvent("bedrock", { contentBlockDelta: { delta: { toolUse: { input: "x".repeat(60_000) } } } }),
  ],
  "stream of small objects": [
    "chat",
    200,
    "text/event-stream",
    encodeEvent("chat", {
      choices: [{ delta: { reasoning_details: Array(9000).fill({ type: "reasoning.encrypted" }) } }],
    }),
  ],
  "error page": ["chat", 500, "text/html", megabyte("x")],
};

for (const [name, [wire, status, type, piece]] of Object.entries(ENDLESS)) {
  scenario(`an endless ${name} is refused within 512 MiB of memory`, NEEDS_LINUX, async (world) => {
    world.agent(status === 200 ? retries(2) : "", { model: WIRES[wire] });
    Object.assign(world.env, AWS_ENV);
    world.reply((response) => {
      const pump = (error) => error || response.write(piece, pump);
      response.writeHead(status, { "content-type": type });
      pump();
    });
    const { code, json } = await world.spawn([
      "sh",
      "-c",
      'ulimit -d 524288 && exec "$@"',
      "sh",
      ...AXE,
      "run",
      "a",
      "--json",
    ]);
    assert.deepEqual(
      [code, json.error.kind, world.requests.length],
      status === 200 ? [1, "limit", 1] : [3, "provider", 1],
    );
  });
}
