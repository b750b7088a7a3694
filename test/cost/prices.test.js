import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { findListing } from "../../src/cost/listed.ts";
import { costOf, findTariff } from "../../src/cost/tariff.ts";
import { failure, HANG } from "../support/mock-provider.js";
import { AWS_ENV, say, WIRES } from "../support/wires.js";
import { AXE, eventually, needs, onPath, ROOT, scenario } from "../support/world.js";
import { LIST, LISTED, price, withUsage } from "./support.js";

const NO_SETTINGS = { prices: {}, providers: {} };
const TABLES = fs.readdirSync(path.join(ROOT, "src/cost/list")).filter((file) => !/^(source|LICENSE)/.test(file));

scenario("the cost is tokens times the user's price on every wire, streamed or not", async (world) => {
  price(world, ...Object.values(WIRES));
  world.reply(say({ text: "ok", usage: [1000, 100] }));
  for (const model of Object.values(WIRES)) {
    world.agent("", { model });
    for (const stream of ["--stream=false", "--stream"]) {
      assert.equal((await world.run(["--json", stream], { env: AWS_ENV })).json.cost, 0.003, model);
    }
  }
});

scenario("the provider's figure wins over the user's price, and that over the list", async (world) => {
  const { model, listing } = LISTED;
  world.agent("", { model });
  world.reply({ text: "ok", usage: [10_000, 0] });
  const cost = async () => (await world.run(["--json"])).json.cost;
  assert.equal(await cost(), listing.tariff[0].input / 100);
  world.write("config/axe/config.toml", `\ufeff[Prices."${model.toUpperCase()}"]\r\nInput = 70\r\noutput = 1\r\n`);
  assert.equal(await cost(), 0.7);
  for (const figure of [0.123, 0]) {
    world.reply(withUsage({ prompt_tokens: 10_000, completion_tokens: 0, cost: figure }));
    assert.equal(await cost(), figure);
  }
});

scenario("cached tokens have their own prices, which default to the input's", async (world) => {
  const usage = { input_tokens: 100, cache_read_input_tokens: 1000, cache_creation_input_tokens: 10, output_tokens: 1 };
  world.reply({ json: { type: "message", content: [{ type: "text", text: "ok" }], stop_reason: "end_turn", usage } });
  world.agent("", { model: "anthropic/m" });
  const file = price(world, "anthropic/m");
  assert.equal((await world.run(["--json"])).json.cost, 0.00223);
  fs.appendFileSync(file, "cache_read = 0.2\ncache_write = 2.5\n");
  assert.equal((await world.run(["--json"])).json.cost, 0.000435);
});

scenario("Ollama is free under any name", async (world) => {
  world.write("config/axe/config.toml", `[providers.lab]\napi = "ollama"\nbase_url = "${world.url}"`);
  world.reply(say({ text: "ok" }));
  for (const model of ["ollama/m", "lab/m"]) {
    world.agent("[budget]\nmax_cost = 0.000001", { model });
    const { code, json } = await world.run(["--json"]);
    assert.deepEqual([code, json.cost, world.last.body.options?.num_predict], [0, 0, undefined]);
  }
});

scenario("the cost covers sub-agents and fallbacks at their own prices, or is left out", async (world) => {
  world.agent('sub_agents = ["child"]');
  world.agent('fallback_models = ["openai/spare"]', { name: "child", model: "openai/down" });
  const usage = [1000, 100];
  async function run() {
    const delegate = { calls: [["call_agent", { agent: "child", task: "t" }]], usage };
    world.reply(delegate, failure(503), { text: "ok", usage });
    return (await world.run(["--json"])).json;
  }
  const file = price(world, "openai/m");
  const partlyPriced = await run();
  assert.deepEqual([partlyPriced.exit_code, "cost" in partlyPriced], [0, false]);
  fs.appendFileSync(file, '[prices."openai/spare"]\ninput = 20\noutput = 100');
  assert.equal((await run()).cost, 0.036);
});

scenario("a reply without token counts has no cost, rather than a cost of 0", async (world) => {
  price(world, "openai/m");
  world.agent();
  world.reply(withUsage(undefined));
  const { code, json } = await world.run(["--json"]);
  assert.deepEqual([code, "cost" in json], [0, false]);
});

scenario("the cost reaches --verbose, --events and the run log", async (world) => {
  price(world, "openai/m");
  world.agent('tools = ["list_directory"]');
  world.script = (_, index) => ({ ...(index % 2 ? { text: "ok" } : LIST), usage: [1000, 100] });
  assert.equal((await world.run()).stderr, "");
  assert.match((await world.axe(["runs", "--json"])).stdout, /"cost":0\.006\b/);

  assert.deepEqual((await world.run(["-v"])).stderr.match(/\$[\d.]+/g), ["$0.00300", "$0.00600"]);
  assert.deepEqual((await world.run(["--events"])).stdout.match(/(?<=cost":)[\d.]+/g), ["0.003", "0.006", "0.006"]);
});

const withScript = needs("util-linux's script", process.platform === "linux" && onPath("script"));

scenario("the status line shows the cost so far", withScript, async (world) => {
  price(world, "openai/m");
  world.agent('tools = ["list_directory"]');
  const line = `stty cols 100; ${AXE.map((word) => `'${word}'`).join(" ")} run a -p go`;
  const run = world.spawn(["script", "-qec", line, "/dev/null"], { env: { TERM: "xterm" }, stdin: null });
  world.script = (_, index) => (index === 0 ? { ...LIST, usage: [1000, 100] } : HANG);
  await eventually(() => run.output.stdout.includes("1100 tokens"));
  assert.match(run.output.stdout, /1100 tokens · \$0\.00300/);
  run.child.stdin.write("\x03");
  await run;
});

scenario("the npm build loads one provider's prices and no more", async (world) => {
  const report = `const fs = require("fs"), read = fs.readFileSync;
    fs.readFileSync = (file, ...rest) => (console.error(file), read(file, ...rest));`;
  const node = [process.execPath, "-r", world.write("loaded.cjs", report), path.join(ROOT, "dist/bundle/cli.cjs")];
  const loaded = async () =>
    (await world.spawn([...node, "run", "a"])).stderr.match(/\w+(?=\.generated-)|(?<=[/\\])cap(?=-)/g);
  world.agent("", { model: LISTED.model });
  assert.deepEqual(await loaded(), ["openai"]);
});

scenario("a price that is missing, negative or not a number is a config error", async (world) => {
  world.agent();
  for (const output of ["", "output = -1", 'output = "$10"', "output = inf", "output = nan"]) {
    world.write("config/axe/config.toml", `[prices."openai/m"]\ninput = 2\n${output}`);
    const { code, stderr } = await world.run();
    assert.equal(code, 2, output);
    assert.match(stderr, /config\.toml.*output/s);
  }
  assert.equal(world.requests.length, 0);
});

test("a long prompt moves the whole request to the dearer tier", () => {
  const tier = (above, input) => ({ above, input, output: 10 * input, cacheRead: input / 2, cacheWrite: input });
  const cost = (input) => costOf([tier(0, 2), tier(1000, 4)], { input, output: 100, cacheRead: 500, cacheWrite: 0 });
  assert.deepEqual([cost(1000), cost(1001)], [0.0035, 0.007004]);
});

test("every line of the bundled list is found again, with plausible prices", async () => {
  assert.equal(TABLES.length, 7);
  for (const file of TABLES) {
    const lines = (await import(`../../src/cost/list/${file}`)).default.trim().split("\n");
    for (const [model, ...columns] of lines.map((line) => line.split("\t"))) {
      const [above, input, output, cacheRead, cacheWrite, maxOutput] = columns.map(Number);
      const { tariff } = await findListing(file.split(".")[0], model.toUpperCase());
      const found = tariff.filter((tier) => tier.above === above);
      assert.deepEqual(found, [{ above, input, output, cacheRead, cacheWrite, maxOutput }], model);
      assert.equal(tariff[0].above, 0, model);
      const isPaid = [input, output, cacheRead, cacheWrite].every((dollars) => dollars > 0 && dollars < 1000);
      assert.ok(isPaid || model.endsWith("free"), model);
    }
  }
});

test("only a whole name under its own provider has a listed price", async () => {
  const name = LISTED.model.slice("openai/".length);
  const ids = [`openai/${name}-x`, `openai/${name.slice(1)}`, "openai/gpt", `litellm/${name}`, "constructor/name"];
  for (const id of [...ids, "openrouter/openrouter/auto"])
    assert.equal(await findTariff(NO_SETTINGS, id), undefined, id);
});

test("the build carries the list's licence", () => {
  const notices = fs.readFileSync(path.join(ROOT, "dist/bundle/THIRD-PARTY-NOTICES.txt"), "utf8");
  assert.ok(notices.includes(fs.readFileSync(path.join(ROOT, "src/cost/list/LICENSE"), "utf8").trim()));
});
