import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { encodeEvent, encodeReply, STREAM_ERRORS, WIRES } from "../support/wires.js";
import { ask } from "./in-process.js";

const text = fc.string({ unit: "binary", maxLength: 12 });
const input = fc.dictionary(fc.constantFrom("path", "n", "台"), fc.oneof(text, fc.integer(), fc.array(fc.boolean())), {
  noNullPrototype: true,
});
const scripts = fc.record({
  text,
  calls: fc
    .array(input, { maxLength: 3 })
    .map((inputs) => inputs.map((value, index) => ["read_file", value, `id${index}`])),
  usage: fc.tuple(fc.nat(), fc.nat()),
  isCutOff: fc.boolean(),
  signature: fc.constantFrom(undefined, "SIGNED"),
});

const SAMPLE = { text: "Héllo, 台🦀", calls: [["read_file", { path: "é" }, "id0"]], signature: "SIGNED" };

function split(bytes, cuts) {
  const edges = [0, ...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}

for (const [wire, model] of Object.entries(WIRES)) {
  const read = (stream, reply) => ask(model, { stream }, { replies: [reply] });

  test(`${wire}: a stream, however it is split, gives the reply that was scripted and that comes unstreamed`, async () => {
    const property = fc.asyncProperty(scripts, fc.array(fc.nat(), { maxLength: 40 }), async (script, cuts) => {
      const { type, frames } = encodeReply(wire, true, script);
      const { reply, error, shown } = await read(true, { type, frames: split(Buffer.concat(frames), cuts) });
      assert.ifError(error);
      assert.deepEqual([reply.message.text, shown], [script.text, script.text]);
      assert.deepEqual(
        reply.message.toolCalls.map((call) => [call.name, call.input]),
        script.calls.map((call) => call.slice(0, 2)),
      );
      assert.deepEqual([reply.usage.input, reply.usage.output], script.usage);
      assert.equal(reply.stop, script.isCutOff ? "length" : "end");
      assert.equal(JSON.stringify(reply.message.echo ?? "").includes("SIGNED"), script.signature !== undefined);
      assert.deepEqual(reply, (await read(false, script)).reply);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test(`${wire}: a stream that comes a byte at a time is read whole`, async () => {
    const { type, frames } = encodeReply(wire, true, SAMPLE);
    const { reply } = await read(true, { type, frames: [...Buffer.concat(frames)].map((byte) => Buffer.of(byte)) });
    assert.equal(reply.message.text, SAMPLE.text);
    assert.deepEqual(reply, (await read(false, SAMPLE)).reply);
  });

  for (const stream of [true, false]) {
    test(`${wire}, ${stream ? "streamed" : "whole"}: a body that ends at any byte is a failure or the whole message`, async () => {
      const { type, frames } = encodeReply(wire, stream, SAMPLE);
      const bytes = Buffer.concat(frames);
      const { message } = (await read(stream, { type, frames })).reply;
      for (let length = 0; length < bytes.length; length++) {
        const { reply, error } = await read(stream, { type, frames: [bytes.subarray(0, length)] });
        if (reply) assert.deepEqual(reply.message, message, `at ${length}`);
        else assert.deepEqual([error.kind, error.retryable], ["provider", true], `at ${length}: ${error.stack}`);
      }
    });
  }

  test(`${wire}: an error after any event fails the reply in the provider's words`, async () => {
    const { type, frames } = encodeReply(wire, true, SAMPLE);
    for (const count of frames.keys()) {
      const { error } = await read(true, {
        type,
        frames: [...frames.slice(0, count), encodeEvent(wire, STREAM_ERRORS[wire])],
      });
      assert.match(error.message, /reported an error: too busy/);
      assert.equal(error.retryable, true);
    }
  });

  test(`${wire}: unknown events are passed over`, async () => {
    const { type, frames } = encodeReply(wire, true, SAMPLE);
    const novel = encodeEvent(wire, wire === "bedrock" ? { novel: {} } : { type: "novel" });
    const { reply } = await read(true, { type, frames: frames.flatMap((frame) => [novel, frame]) });
    assert.equal(reply.message.text, SAMPLE.text);
  });

  test(`${wire}: a server may stream unasked, or not stream when asked`, async () => {
    for (const stream of [true, false])
      assert.equal((await read(stream, encodeReply(wire, !stream, SAMPLE))).shown, SAMPLE.text);
  });

  test(`${wire}: JSON of another shape is unreadable, not an empty answer`, async () => {
    for (const json of [{}, [], null, "text", { choices: [] }, { choices: [{}] }, { status: "ok" }]) {
      assert.match((await read(false, { json })).error.message, /cannot be read/, JSON.stringify(json));
    }
  });
}
