import assert from "node:assert/strict";
import { failure, toolResultsOf, userOf } from "../support/mock-provider.js";
import { eventually, scenario } from "../support/world.js";
import { answerTo, asked, asLines, echoing, gate, indexesOf, items, map, range, stored, TO_FILE } from "./support.js";

const PRICES = '[prices."openai/m"]\ninput = 1000\noutput = 1000\n';
const limited = (ms) => failure(429, "slow down", { "retry-after-ms": String(ms) });

scenario("at the batch's budget no item starts, and a resume counts what was spent", async (world) => {
  echoing(world);
  const input = asLines(items(10));
  const capped = await map(world, ["-j1", "--max-tokens", "40", ...TO_FILE], input);
  assert.deepEqual([capped.code, stored(world).map(({ exit_code }) => exit_code)], [4, [0, 0, 0]]);
  assert.equal(capped.stderr, "axe: the batch has used 45 of 40 tokens, with 3 items done. Raise --max-tokens.\n");
  assert.deepEqual(await map(world, ["-j1", "--max-tokens", "40", ...TO_FILE], input), capped);
  assert.equal((await map(world, ["-j1", "--max-tokens", "1000", ...TO_FILE], input)).code, 0);
  assert.deepEqual(asked(world), items(10));
});

scenario("--max-cost caps the batch, and needs a price", async (world) => {
  echoing(world);
  const flags = ["-j1", "--max-cost", "0.04", ...TO_FILE];
  assert.deepEqual([(await map(world, flags, "one\n")).code, world.requests.length], [2, 0]);
  world.write("config/axe/config.toml", PRICES);
  for (const _ of range(2)) {
    const { code, stderr } = await map(world, flags, asLines(items(10)));
    assert.deepEqual([code, world.requests.length], [4, 3]);
    assert.match(stderr, /has used \$0\.0450 of \$0\.0400, with 3 items done\. Raise --max-cost/);
  }
});

scenario("an item that the budget cut short shows on stdout, and is left for a resume in a file", async (world) => {
  world.agent('tools = ["list_directory"]');
  const call = { calls: [["list_directory", { path: "." }]] };
  world.script = (request) => (toolResultsOf(request).length > 0 ? answerTo(request) : call);
  const [flags, input] = [["-j1", "--max-tokens", "40"], asLines(items(3))];
  const { code, results } = await map(world, flags, input);
  assert.deepEqual([code, results.map(({ error }) => error?.kind)], [4, [undefined, "budget"]]);
  assert.deepEqual([(await map(world, [...flags, ...TO_FILE], input)).code, indexesOf(stored(world))], [4, [0]]);
  assert.deepEqual([(await map(world, ["-j1", ...TO_FILE], input)).code, indexesOf(stored(world))], [0, [0, 1, 2]]);
});

scenario("the budget ends a batch whose input is idle", async (world) => {
  echoing(world);
  const running = world.axe(["map", "a", "--max-tokens", "1"], { stdin: null });
  running.child.stdin.write("one\n");
  const { code, json } = await running;
  assert.deepEqual([code, json.content], [4, "re: one"]);
});

scenario("the agent's own budget holds for each item alone", async (world) => {
  world.agent("budget.max_tokens = 100");
  world.script = (request) => ({ text: "ok", usage: [userOf(request) === "item-1" ? 100 : 60, 1] });
  const { code, results } = await map(world, ["-j1"], asLines(items(4)));
  assert.deepEqual([code, results.map(({ exit_code }) => exit_code)], [1, [0, 4, 0, 0]]);
});

scenario("one 429 pauses every worker, and half as many go on", async (world) => {
  world.agent("retry = { max_retries = 1, initial_delay_ms = 1 }");
  const allAsked = gate();
  let [open, limitedAt] = [0, 0];
  const openAtStart = [];
  world.script = async (request, n) => {
    openAtStart.push(++open);
    if (n === 7) allAsked.open();
    await allAsked;
    if (n === 0) limitedAt = Date.now();
    else await new Promise((resolve) => setTimeout(resolve, n < 8 ? 1000 : 100));
    open--;
    return n === 0 ? limited(2000) : answerTo(request);
  };
  const { code, results } = await map(world, ["-j8"], asLines(items(80)));
  assert.deepEqual([code, indexesOf(results)], [0, range(80)]);
  assert.ok(world.requests[8].at >= limitedAt + 1990, "a request was sent during the pause");
  assert.ok(Math.max(...openAtStart.slice(8, 12)) <= 4 && Math.max(...openAtStart.slice(8, 16)) <= 5, `${openAtStart}`);
  assert.ok(Math.max(...openAtStart.slice(16)) > 5, `the pace never recovered: ${openAtStart}`);
});

scenario("without Retry-After the pause grows by the agent's backoff, and a spent quota causes none", async (world) => {
  world.agent("retry.initial_delay_ms = 200");
  world.reply(failure(429), failure(429), { text: "ok" });
  const { results } = await map(world, ["-j1"], asLines(items(3)));
  const [first, second, third] = world.requests.map(({ at }) => at);
  assert.deepEqual(
    results.map(({ exit_code }) => exit_code),
    [3, 3, 0],
  );
  assert.ok(second - first >= 195 && third - second >= 395, `${second - first} ms, then ${third - second} ms`);

  const quota = { error: { code: "insufficient_quota", message: "You exceeded your current quota" } };
  world.reply({ status: 429, headers: { "retry-after": "3600" }, json: quota });
  assert.equal((await map(world, ["-j1"], asLines(items(3)))).results.length, 3);
});

scenario("a fallback model does not wait out the first one's pause", async (world) => {
  world.agent('fallback_models = ["openai/spare"]');
  world.script = (request) => (request.body.model === "m" ? limited(3_600_000) : answerTo(request));
  const { code, results } = await map(world, ["-j2"], asLines(items(10)));
  assert.deepEqual([code, results.map(({ model }) => model)], [0, Array(10).fill("spare")]);
  assert.ok(world.requests.filter(({ body }) => body.model === "m").length <= 2);
});

scenario("a long pause is announced, fails no waiting item, and ends with a signal", async (world) => {
  world.agent("timeout = 5");
  world.reply(limited(3_600_000));
  const running = world.axe(["map", "a", "-j1"], { stdin: asLines(items(3)) });
  await eventually(() => running.output.stdout);
  running.child.kill("SIGTERM");
  const { code, json, stderr } = await running;
  assert.deepEqual([code, json.index, world.requests.length], [143, 0, 1]);
  assert.equal(stderr, "axe: warning: openai/m is rate limited, so the batch waits for 60 minutes.\n");
});
