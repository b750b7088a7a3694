import assert from "node:assert/strict";
import { failure, toolResultsOf, userOf } from "../support/mock-provider.js";
import { AWS_ENV, say, WIRES } from "../support/wires.js";
import { eventually, scenario } from "../support/world.js";
import { LIST, LISTED, price, withUsage } from "./support.js";

/** At the prices that `price` sets. */
const THIRTY_CENTS = [100_000, 10_000];
const delegate = (...tasks) => ({ calls: tasks.map((task) => ["call_agent", { agent: "child", task }]) });

function limitOf({ raw }) {
  const digits = /"(?:max_(?:completion_|output_)?tokens|max(?:Output)?Tokens|num_predict)":(\d+)/.exec(raw)?.[1];
  return digits && Number(digits);
}

scenario("at the cap the answer is printed, and no tool, request or memory entry follows", async (world) => {
  price(world, "openai/m");
  world.agent('tools = ["write_file"]\n[memory]\nenabled = true\n[budget]\nmax_cost = 0.9');
  world.script = (_, turn) => ({
    text: `step ${turn}`,
    calls: [["write_file", { path: `f${turn}` }]],
    usage: THIRTY_CENTS,
  });
  const { code, stdout, stderr } = await world.run();
  assert.deepEqual([code, stdout, world.requests.length], [4, "step 2", 3]);
  assert.match(stderr, /spent \$0\.90 of \$0\.90.*--max-cost/);
  assert.deepEqual(["work/f1", "work/f2", "data/axe/memory/a.md"].map(world.exists, world), [true, false, false]);
});

scenario("--max-cost wins over the file, and holds when no cost is shown or logged", async (world) => {
  world.write("config/axe/config.toml", '[log]\nenabled = false\n[prices."openai/m"]\ninput = 2\noutput = 10');
  world.agent("[budget]\nmax_cost = 0.1");
  world.reply({ text: "ok", usage: THIRTY_CENTS });
  const codes = [];
  for (const cap of ["0", "0.30", "0.31", "$1"]) codes.push((await world.run([`--max-cost=${cap}`])).code);
  assert.deepEqual(codes, [4, 4, 0, 1]);
});

scenario("a cap with unpriced models stops before any request, and names them all", async (world) => {
  price(world, "openai/m");
  world.agent('sub_agents = ["child"]\nfallback_models = ["anthropic/spare"]');
  world.agent('sub_agents = ["a", "leaf"]', { name: "child" });
  world.agent("", { name: "leaf", model: "google/deep" });
  const { code, stderr } = await world.run(["--max-cost", "1"]);
  assert.deepEqual([code, world.requests.length], [2, 0]);
  assert.match(stderr, /anthropic\/spare \(used by a\), google\/deep \(used by leaf\)\..*config\.toml/);
  assert.deepEqual(stderr.match(/\[prices.*/g), ['[prices."anthropic/spare"]', '[prices."google/deep"]']);
  assert.equal((await world.run()).code, 0);
});

scenario("a sub-agent's own cap needs only its own prices, and stops only itself", async (world) => {
  world.agent('sub_agents = ["child"]', { model: "openai/unpriced" });
  world.agent("[budget]\nmax_cost = 0.1", { name: "child" });
  for (const { code, stdout, stderr } of [await world.run(), await world.axe(["agents", "check", "a"])]) {
    assert.equal(code, 2);
    assert.match(stdout + stderr, /lacks openai\/m \(used by child\)\./);
  }
  assert.equal(world.requests.length, 0);

  price(world, "openai/m");
  world.reply(delegate("t"), { text: "half", usage: THIRTY_CENTS }, { text: "done" });
  const { code, stdout } = await world.run();
  assert.deepEqual([code, stdout], [0, "done"]);
  assert.match(toolResultsOf(world.last)[0], /spent \$0\.30 of \$0\.10.*half/s);
});

scenario("a sub-agent spends from its parent's cap, whatever its own", async (world) => {
  price(world, "openai/m");
  world.agent('sub_agents = ["child"]\n[budget]\nmax_cost = 0.32');
  world.agent('tools = ["list_directory"]\n[budget]\nmax_cost = 50', { name: "child" });
  world.reply({ ...delegate("t"), usage: THIRTY_CENTS }, { ...LIST, usage: THIRTY_CENTS });
  const { code, json } = await world.run(["--json"]);
  assert.deepEqual([code, json.cost, world.requests.map(limitOf)], [4, 0.6, [undefined, 2000]]);
});

scenario("a retry does not start once another agent has spent the rest", async (world) => {
  price(world, "openai/m");
  world.agent('sub_agents = ["child"]\n[budget]\nmax_cost = 0.2');
  world.agent("[retry]\nmax_retries = 3\ninitial_delay_ms = 1", { name: "child" });
  let run;
  world.script = async (request, index) => {
    if (index === 0) return delegate("spend", "fail");
    await eventually(() => world.requests.length >= 3);
    if (userOf(request) === "Task: spend") return { text: "ok", usage: THIRTY_CENTS };
    await eventually(() => run.output.stdout.includes('"type":"end"'));
    return failure(503);
  };
  run = world.run(["--events"]);
  assert.deepEqual([(await run).code, world.requests.length], [4, 3]);
});

scenario("the output limit is lowered on every wire", async (world) => {
  price(world, ...Object.values(WIRES));
  world.reply(say({ text: "ok" }));
  for (const model of Object.values(WIRES)) {
    world.agent("", { model });
    const { code } = await world.run(["--max-cost", "0.0029"], { env: AWS_ENV });
    assert.deepEqual([code, limitOf(world.last)], [0, 290], model);
  }
});

scenario("the limit falls turn by turn, never below 1", async (world) => {
  price(world, "openai/m");
  world.agent('tools = ["list_directory"]\n[params]\nmax_tokens = 500\n[budget]\nmax_cost = 0.009001');
  world.reply({ ...LIST, usage: [1000, 100] });
  assert.equal((await world.run()).code, 4);
  assert.deepEqual(world.requests.map(limitOf), [500, 500, 300, 1]);
});

scenario("a cap never raises the limit, nor asks for more than a model is known to give", async (world) => {
  const { model, listing } = LISTED;
  price(world, model, "openai/m", "anthropic/m");
  world.reply(say({ text: "ok" }));
  const cases = [
    [model, listing.maxOutput - 1, listing.maxOutput - 1],
    [model, listing.maxOutput, undefined],
    ["openai/m", 4095, 4095],
    ["openai/m", 4096, undefined],
    ["anthropic/m", 16_000, 16_000],
    ["anthropic/m", 20_000, 16_384],
  ];
  for (const [id, affordable, limit] of cases) {
    world.agent(`[budget]\nmax_cost = ${affordable / 100_000}`, { model: id });
    assert.deepEqual([(await world.run()).code, limitOf(world.last)], [0, limit], `${id} ${affordable}`);
  }
});

scenario("an answer that the lowered limit cuts off blames the cap", async (world) => {
  price(world, "openai/m");
  world.agent("[budget]\nmax_cost = 0.001");
  world.script = (request) => ({ text: "half", finish: "length", usage: [10, limitOf(request)] });
  const { code, json, stderr } = await world.run(["--json"]);
  assert.deepEqual([code, json.content, json.truncated], [4, "half", true]);
  assert.match(stderr, /max_cost/);
  assert.doesNotMatch(stderr, /params\.max_tokens/);
});

scenario("OpenRouter needs no price, since it states each cost", async (world) => {
  world.agent("[budget]\nmax_cost = 0.5", { model: "openrouter/openrouter/auto" });
  const run = async (cost) => {
    world.reply(withUsage({ prompt_tokens: 1, completion_tokens: 1, cost }));
    return (await world.run()).code;
  };
  assert.deepEqual([await run(0.4), await run(0.5)], [0, 4]);
});

scenario("a capped run stops at a reply whose cost cannot be known", async (world) => {
  price(world, "openai/m");
  const tool_calls = [{ id: "c", type: "function", function: { name: "list_directory", arguments: '{"path":"."}' } }];
  const cases = { "openai/m": undefined, "openrouter/m": { prompt_tokens: 1, completion_tokens: 1 } };
  for (const [model, usage] of Object.entries(cases)) {
    world.agent('tools = ["list_directory"]\n[budget]\nmax_cost = 5', { model });
    world.reply(withUsage(usage, { content: "so far", tool_calls }));
    const { code, stdout, stderr } = await world.run();
    assert.deepEqual([code, stdout], [4, "so far"]);
    assert.match(stderr, /the cap of \$5\.00 cannot be kept/);
  }
  assert.equal(world.requests.length, 2);
});
