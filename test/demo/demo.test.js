// The model itself is too heavy for the tests. These cover the choice of one, its download and its server.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { findModel } from "../../demo/find-model.ts";
import { serveChat } from "../../demo/model/chat-server.ts";
import { download } from "../../demo/model/download.ts";
import { HELLO, MODEL, NEEDS_OLLAMA, startOllama } from "../real-ollama/server.js";
import { failure } from "../support/mock-provider.js";
import { say } from "../support/wires.js";
import { ROOT, scenario } from "../support/world.js";

const demo = (world) => world.spawn([process.execPath, "--import=tsx", "demo/main.ts"], { cwd: ROOT });

function dropKeys(world) {
  for (const name of Object.keys(world.env)) if (name.endsWith("_KEY")) delete world.env[name];
}

scenario("with a key, the demo names the model and prints its answer, or fails as axe does", async (world) => {
  world.reply(say({ text: "A summary." }));
  const { code, stdout, stderr } = await demo(world);
  assert.deepEqual([code, stdout.trim()], [0, "A summary."], stderr);
  assert.match(stderr, /Model: anthropic\/\S+ \(found .*ANTHROPIC_API_KEY\)/);
  assert.match(world.last.raw, /You summarize text.*checkout outage/);
  world.reply(failure(401));
  assert.equal((await demo(world)).code, 3);
});

scenario("with no key, the demo uses a running Ollama", NEEDS_OLLAMA, async (world) => {
  const ollama = await startOllama();
  world.defer(ollama.stop);
  dropKeys(world);
  world.env.AXE_OLLAMA_BASE_URL = ollama.url;
  const { stdout, stderr } = await demo(world);
  assert.equal(stdout.trim(), HELLO, stderr);
  assert.ok(stderr.includes(`Model: ollama/${MODEL}:latest (found Ollama at`));
});

scenario("a key in config.toml counts, and a server that is no Ollama does not", async (world) => {
  dropKeys(world);
  for (const reply of [failure(404), { body: "<html>" }, { json: { models: [] } }]) {
    world.reply(reply);
    assert.equal(await findModel(world.env), undefined);
  }
  world.write("config/axe/config.toml", '[providers.google]\napi_key = "a-key-from-the-file"\n');
  assert.match((await findModel(world.env)).model, /^google\//);
});

scenario("a download shows progress, happens once, and leaves nothing if it goes wrong", async (world) => {
  const weights = Buffer.alloc(6e6, "w");
  const sha256 = createHash("sha256").update(weights).digest("hex");
  const [file, shown] = [world.path("model/weights"), []];
  const get = () => download(world.url, file, sha256, { write: (text) => shown.push(text) });
  const headers = { "content-length": weights.length };
  const cutShort = (response) => response.writeHead(200, headers).write("w", () => response.destroy());
  for (const [reply, message] of [
    [{ body: "other bytes" }, /checksum is wrong/],
    [failure(403), /answered 403/],
    [cutShort, /Cannot download/],
  ]) {
    world.reply(reply);
    await assert.rejects(get(), message);
    assert.deepEqual(fs.readdirSync(world.path("model")), []);
  }
  world.reply({ headers, body: weights });
  await get();
  await get();
  assert.ok(fs.readFileSync(file).equals(weights));
  assert.equal(shown.at(-1), "Downloading weights: 100% of 6 MB\n");
  assert.equal(world.requests.length, 4);
});

scenario("axe can talk to the demo's server, streamed or not", async (world) => {
  const { url, server } = await serveChat("tiny", async (messages, maxTokens, write) => {
    for (const piece of [messages.at(-1).content, ` in ${maxTokens}`]) write(piece);
    return { finish: "stop", inputTokens: 3, outputTokens: 2 };
  });
  world.defer(() => server.close().closeAllConnections());
  world.env.AXE_LOCAL_BASE_URL = url;
  world.agent("[params]\nmax_tokens = 7", { model: "local/tiny" });
  for (const stream of [true, false]) {
    const { json } = await world.run(["-p", "echo", "--json", `--stream=${stream}`]);
    assert.deepEqual([json.content, json.model, json.output_tokens], ["echo in 7", "tiny", 2]);
  }
  world.agent('tools = ["read_file"]', { model: "local/tiny" });
  assert.match((await world.run()).stderr, /cannot call tools/);
});
