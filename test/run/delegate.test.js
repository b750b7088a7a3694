import assert from "node:assert/strict";
import { assertAnswer } from "../support/assertions.js";
import { failure, HANG, systemOf, toolNamesOf, toolResultsOf, userOf } from "../support/mock-provider.js";
import { eventually, scenario } from "../support/world.js";

const call = (agent, task = "work", more = {}) => ["call_agent", { agent, task, ...more }];
const child = (world, toml = "", name = "child") => world.agent(toml, { name, model: `openai/${name}` });

/** The parent makes these calls and then answers. `answer` replies for every other agent. */
function delegate(world, calls, answer) {
  world.script = (request) => {
    if (request.body.model !== "m") return answer(request);
    return toolResultsOf(request).length > 0 ? { text: "done" } : { calls };
  };
}

scenario("a child is a full agent, and only its final text returns", async (world) => {
  world.write("home/project/note.txt", "inherited");
  world.agent('sub_agents = ["child"]\nworkdir = "~/project"');
  child(world, 'description = "Reads"\nsystem_prompt = "Child."\ntools = ["read_file"]\n[params]\ntemperature = 0');
  delegate(world, [call("child", "Read it", { context: "Be quick" })], (request) => {
    const [result] = toolResultsOf(request);
    return result ? { text: `saw ${result}` } : { text: "narration", calls: [["read_file", { path: "note.txt" }]] };
  });
  const { json } = await world.run(["--json"]);
  const [top, first] = world.requests;
  assert.match(top.body.tools[0].function.description, /- child: Reads/);
  assert.deepEqual(
    [systemOf(first), userOf(first), first.body.temperature],
    ["Child.", "Task: Read it\n\nContext:\nBe quick", 0],
  );
  assert.match(toolResultsOf(world.last)[0], /^saw 1: inherited\n?$/);
  assert.deepEqual([json.input_tokens, json.total_input_tokens, json.tool_calls], [20, 40, 1]);
});

scenario("16 calls run at once, the rest wait, and results keep call order", async (world) => {
  world.agent('sub_agents = ["child"]');
  child(world);
  const tasks = Array.from({ length: 20 }, (_, index) => String(index));
  let [running, most, hasFilled] = [0, 0, false];
  delegate(
    world,
    tasks.map((task) => call("child", task)),
    async (request) => {
      most = Math.max(most, ++running);
      hasFilled ||= running === 16;
      await eventually(() => hasFilled && (userOf(request) !== "Task: 0" || world.requests.length === 21));
      running--;
      return { text: userOf(request).slice(6) };
    },
  );
  assertAnswer(await world.run(), "done");
  assert.deepEqual([most, toolResultsOf(world.last)], [16, tasks]);
});

scenario("parallel = false runs one call at a time", async (world) => {
  world.agent('sub_agents = ["child"]\n[sub_agents_config]\nparallel = false');
  child(world);
  delegate(world, [call("child"), call("child")], () => ({ text: "ok" }));
  const events = (await world.run(["--events"])).stdout.trimEnd().split("\n").map(JSON.parse);
  const order = events.filter(({ type, depth }) => depth === 1 && /start|end/.test(type)).map(({ type }) => type);
  assert.deepEqual(order, ["start", "end", "start", "end"]);
});

scenario("a child that fails, times out, is missing or is not listed is an error result", async (world) => {
  world.agent('sub_agents = ["fails", "hangs", "absent"]');
  child(world, "", "fails");
  child(world, "timeout = 1", "hangs");
  child(world, "", "unlisted");
  const calls = ["fails", "hangs", "absent", "unlisted"].map((name) => call(name));
  delegate(world, calls, (request) => (request.body.model === "hangs" ? HANG : failure(500, "boom")));
  const { code, json, stderr } = await world.run(["--json"]);
  assert.deepEqual([code, ...json.tool_call_details.map(({ is_error }) => is_error)], [0, true, true, true, true]);
  assert.match(toolResultsOf(world.last).join("\n"), /boom[\s\S]*timed out after 1 s[\s\S]*not found[\s\S]*not a sub-/);
  assert.match(stderr, /^axe: warning: a cannot call its sub-agent "absent"[^\n]*\n$/);
});

scenario("an agent that calls itself stops at the top agent's max_depth", async (world) => {
  world.agent('sub_agents = ["a"]\n[sub_agents_config]\nmax_depth = 2');
  world.script = (request) =>
    toolNamesOf(request).length > 0 && toolResultsOf(request).length === 0 ? { calls: [call("a")] } : { text: "done" };
  assertAnswer(await world.run(), "done");
  assert.deepEqual(
    world.requests.map((request) => toolNamesOf(request).length),
    [1, 1, 0, 1, 1],
  );
});

scenario("children spend the tree's budget, and their own only tightens it", async (world) => {
  world.agent('sub_agents = ["child"]\n[budget]\nmax_tokens = 100');
  child(world, "[budget]\nmax_tokens = 5000");
  delegate(world, [call("child")], () => ({ text: "costly", usage: [90, 0] }));
  const { code, json } = await world.run(["--json"]);
  assert.deepEqual([code, json.budget_used_tokens, world.requests.length], [4, 105, 2]);

  child(world, "[budget]\nmax_tokens = 5");
  delegate(world, [call("child")], () => ({ text: "partial" }));
  assertAnswer(await world.run(), "done");
  assert.match(toolResultsOf(world.last)[0], /budget reached[\s\S]*partial/);
});

scenario("the tree is read before the first request", async (world) => {
  world.agent('sub_agents = ["child"]', { folder: "work/team" });
  world.agent('system_prompt = "Before."', { name: "child", folder: "work/team" });
  world.script = (_, index) => {
    world.agent('system_prompt = "After."', { name: "child", folder: "work/team" });
    return index === 0 ? { calls: [call("child")] } : { text: "done" };
  };
  assertAnswer(await world.axe(["run", "team/a.toml"]), "done");
  assert.equal(systemOf(world.requests[1]), "Before.");
});
