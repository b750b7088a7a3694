import assert from "node:assert/strict";
import { after, before, describe } from "node:test";
import { scenario } from "../support/world.js";
import { HELLO, MODEL, NEEDS_OLLAMA, startOllama } from "./server.js";

const CONTEXT_TOKENS = 4096;
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

describe("a real Ollama", NEEDS_OLLAMA, () => {
  let ollama;
  before(async () => {
    ollama = await startOllama();
  });
  after(() => ollama?.stop());

  function prepare(world, toml = "", { api = "ollama", model = MODEL } = {}) {
    world.env.AXE_OLLAMA_BASE_URL = ollama.url;
    world.write("config/axe/config.toml", `[providers.ollama]\napi = "${api}"\n`);
    world.agent(toml, { model: `ollama/${model}` });
  }

  async function envelopeOf(world, flags = [], options = {}) {
    const { code, json, stderr } = await world.run(["--json", ...flags], options);
    assert.equal(code, 0, stderr);
    return json;
  }

  for (const api of ["ollama", "openai-chat", "openai-responses", "anthropic"]) {
    for (const stream of [false, true]) {
      const title = `${api}, ${stream ? "streamed" : "whole"}`;

      scenario(`${title}: text`, async (world) => {
        prepare(world, `stream = ${stream}`, { api });
        const { code, stdout, stderr } = await world.run(["-p", "hi"]);
        assert.deepEqual([code, stdout, stderr], [0, HELLO, ""]);
      });

      scenario(`${title}: a tool call, and its tokens`, async (world) => {
        prepare(world, `stream = ${stream}\ntools = ["read_file"]`, { api });
        world.write("work/note.txt", "NOTE");
        const { content, tool_call_details: calls, input_tokens, output_tokens } = await envelopeOf(world);
        assert.deepEqual(
          [content, calls.map(({ input, output }) => [input, output.trim()])],
          ["The tool answered.", [[{ path: "note.txt" }, "1: NOTE"]]],
        );
        assert.ok(input_tokens > 100 && output_tokens > 5, `${input_tokens} in, ${output_tokens} out`);
      });
    }

    scenario(`${api}: a JSON format`, async (world) => {
      const schema =
        '{ type = "object", properties = { ok = { type = "boolean" } }, required = ["ok"], additionalProperties = false }';
      prepare(world, `[params.response_format]\ntype = "json_schema"\nschema = ${schema}`, { api });
      const { code, stdout } = await world.run();
      // Its Anthropic endpoint ignores formats, and this model follows no instruction. The answer must not pass for JSON.
      assert.deepEqual([code, stdout], api === "anthropic" ? [5, ""] : [0, '{"ok":true}']);
    });

    scenario(`${api}: an image for a model that would ignore it is refused`, async (world) => {
      prepare(world, "", { api });
      const { code, stderr } = await world.run(["--attach", world.write("a.png", Buffer.from(PNG, "base64"))]);
      assert.deepEqual([code, stderr.includes("ollama/scripted cannot see a.png")], [1, true], stderr);
    });

    scenario(`${api}: a prompt larger than the context`, async (world) => {
      prepare(world, "", { api });
      const { code, json } = await world.run(["--json"], { stdin: "x".repeat(9000) });
      if (api === "ollama") assert.deepEqual([code, json.content, json.input_tokens > 9000], [0, HELLO, true]);
      else {
        // These wires cannot set the context size, so all that axe can do is refuse to have the prompt cut.
        assert.deepEqual([code, json.content], [1, ""]);
        assert.match(json.error.message, /does not fit in the server's default context.*params\.num_ctx/);
      }
    });
  }

  scenario("a prompt larger than params.num_ctx, or than the model's own limit, fails and names it", async (world) => {
    for (const [toml, size] of [
      ["[params]\nnum_ctx = 2048", 3000],
      ["", 140_000],
    ]) {
      prepare(world, toml);
      const { code, stderr } = await world.run([], { stdin: "x".repeat(size) });
      assert.equal(code, 1);
      assert.match(stderr, /does not fit in .*params\.num_ctx/);
    }
  });

  scenario("a prompt that leaves the answer no room gets a larger context too", async (world) => {
    prepare(world);
    const overhead = (await envelopeOf(world, ["-p", "x"])).input_tokens - 1;
    const { content, truncated } = await envelopeOf(world, ["-p", "x".repeat(CONTEXT_TOKENS - overhead - 3)]);
    assert.deepEqual([content, truncated], [HELLO, false]);
  });

  scenario("a schema that the server cannot turn into a grammar still works", async (world) => {
    const schemas = [
      { type: "object", properties: { ok: { type: "boolean" }, id: { type: "string", pattern: "(?=x)\\p{L}" } } },
      { type: "object", properties: { ok: { $ref: "#flag" } }, $defs: { flag: { $anchor: "flag", type: "boolean" } } },
    ];
    for (const schema of schemas) {
      prepare(
        world,
        `[params.response_format]\ntype = "json_schema"\nschema = "${world.write("schema.json", JSON.stringify(schema))}"`,
      );
      const { code, stdout, stderr } = await world.run();
      assert.deepEqual([code, stdout], [0, '{"ok":true}'], stderr);
    }
  });

  scenario("max_tokens holds on the wires that take so low a limit", async (world) => {
    for (const api of ["ollama", "openai-chat", "anthropic"]) {
      prepare(world, "[params]\nmax_tokens = 2", { api });
      const { content, truncated } = await envelopeOf(world);
      assert.deepEqual([content, truncated], ["Hello from", true], api);
    }
  });

  scenario("an effort is dropped for a model that cannot think", async (world) => {
    prepare(world, '[params]\nreasoning_effort = "low"');
    assert.equal((await envelopeOf(world)).content, HELLO);
  });

  scenario("a missing model says how to get it", async (world) => {
    prepare(world, "", { model: "absent" });
    const { code, stderr } = await world.run();
    assert.deepEqual([code, stderr.includes("ollama pull absent")], [1, true], stderr);
  });
});
