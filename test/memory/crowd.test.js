import assert from "node:assert/strict";
import fc from "fast-check";
import { userOf } from "../support/mock-provider.js";
import { eventually, scenario } from "../support/world.js";
import { ARCHIVE, entries, MEMORY, withMemory } from "./support.js";

const RUNS = 64;
const answerTo = (task) => `${task} ${"é".repeat(900)} end`;
const WHOLE_ENTRY = /^## \S+\n\*\*Task:\*\* (?:task-\d+\n.+|(run-\d+)\n\*\*Result:\*\* \1 é{900} end)\n\n$/;

scenario("64 runs beside gc, some of each killed, lose and tear no entry", { timeout: 300_000 }, async (world) => {
  world.write(MEMORY, entries(1, 50));
  world.agent(`timeout = 280\n${withMemory("last_n = 3")}`);
  const delays = fc.sample(fc.noBias(fc.nat(150)), { seed: 8, numRuns: RUNS });
  const killSoon = (running, n) => setTimeout(() => running.child.kill("SIGKILL"), delays[n % RUNS]);
  const { promise: allAsked, resolve: answerAll } = withResolvers();
  const collectors = [];

  // Every run waits for its answer, so that all write at once. A kill follows an answer, when the writing happens.
  world.script = async (request) => {
    const task = userOf(request);
    const n = Number(/^run-(\d+)$/.exec(task)?.[1] ?? NaN);
    await allAsked;
    if (Number.isNaN(n)) return { text: "analysis" };
    await new Promise((resolve) => setTimeout(resolve, 10 * n));
    if (n % 4 === 0) killSoon(runs[n], n);
    return { text: answerTo(task) };
  };
  const runs = Array.from({ length: RUNS }, (_, n) => world.run(["-p", `run-${n}`]));
  let isBusy = true;
  async function keepCollecting(isDoomed) {
    do {
      const gc = world.axe(["gc", "a"]);
      if (isDoomed) allAsked.then(() => killSoon(gc, collectors.length));
      collectors.push(await gc);
    } while (isBusy);
  }
  const collecting = [false, false, true].map(keepCollecting);
  for (let asked = 1; asked <= RUNS + 3; asked++) await eventually(() => world.requests.length >= asked);
  answerAll();
  const results = await Promise.all(runs);
  isBusy = false;
  await Promise.all(collecting);

  for (const { code, stderr } of [...results, ...collectors]) assert.ok(code === 137 || (!code && !stderr), stderr);
  const stored = (world.read(ARCHIVE) + world.read(MEMORY)).split(/^(?=## )/m);
  for (const text of stored) assert.match(text, WHOLE_ENTRY);
  const tasks = new Set(stored.map((text) => /Task:\*\* (.*)/.exec(text)[1]));
  for (let n = 1; n <= 50; n++) assert.ok(tasks.has(`task-${n}`), `task-${n} was lost`);
  for (const [n, { code }] of results.entries()) assert.ok(code !== 0 || tasks.has(`run-${n}`), `run-${n} was lost`);

  assert.equal((await world.run(["-p", "run-99"])).stderr, "");
  assert.equal(world.exists(`${MEMORY}.lock`), false);
});

function withResolvers() {
  let resolve;
  const promise = new Promise((given) => {
    resolve = given;
  });
  return { promise, resolve };
}
