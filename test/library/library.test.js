// The built library, imported by the package's name.
import assert from "node:assert/strict";
import { inspect } from "node:util";
import { AgentError, loadAgent, runAgent } from "axe-agents";
import { agentWith, assertAllGone, scripted } from "../mcp/support.js";
import { failure, HANG, systemOf, toolNamesOf, toolResultsOf, userOf } from "../support/mock-provider.js";
import { CANARY, eventually, ROOT, scenario } from "../support/world.js";

const PLAIN = { name: "plain", model: "openai/m" };

const load = (world, source = PLAIN, options = {}) =>
  loadAgent(source, { env: world.env, workdir: world.cwd, ...options });
const tool = (run, more = {}) => ({ name: "t", description: "A tool.", run, ...more });

async function rejection(promise, kind, message = /./) {
  const error = await promise.then(
    () => assert.fail("it did not reject"),
    (caught) => caught,
  );
  assert.ok(error instanceof AgentError, error);
  assert.equal(error.kind, kind, error.message);
  assert.match(error.message, message);
  return error;
}

scenario("a result is the command line's JSON, and the messages", async (world) => {
  world.agent('system_prompt = "In {{lang}}"\n[vars]\nlang = "English"');
  const { messages, ...result } = await runAgent(await load(world, "a"), {
    prompt: "{{lang}}",
    vars: { lang: "Welsh" },
  });
  assert.deepEqual([systemOf(world.last), userOf(world.last)], ["In Welsh", "{{lang}}"]);
  assert.deepEqual(
    messages.map(({ role, text }) => [role, text]),
    [
      ["user", "{{lang}}"],
      ["assistant", "ok"],
    ],
  );
  const same = { run_id: "", duration_ms: 0 };
  assert.deepEqual({ ...result, ...same }, { ...(await world.run(["--json"])).json, ...same });
});

scenario("agents run at once, each with its own keys and budget", async (world) => {
  const agents = await Promise.all(
    ["one", "two"].map((key) => load(world, PLAIN, { env: { ...world.env, OPENAI_API_KEY: key }, maxTokens: 20 })),
  );
  world.script = async ({ headers }) => {
    await eventually(() => world.requests.length === 24);
    return { text: headers.authorization };
  };
  const { signal } = new AbortController();
  const results = await Promise.all(Array.from({ length: 24 }, (_, index) => runAgent(agents[index % 2], { signal })));
  assert.deepEqual(
    results.map(({ content }) => content),
    Array(12).fill(["Bearer one", "Bearer two"]).flat(),
  );
});

scenario("agents that are loaded one after another share a connection", async (world) => {
  for (let job = 0; job < 3; job++) await runAgent(await load(world, PLAIN, { env: { ...world.env } }));
  assert.equal(new Set(world.requests.map(({ socket }) => socket)).size, 1);
});

scenario("the caller's objects are neither changed nor kept", async (world) => {
  const frozen = () =>
    Object.freeze({ type: "object", properties: Object.freeze({ n: Object.freeze({ type: "array" }) }) });
  const definition = { ...PLAIN, params: { response_format: { type: "json_schema", schema: frozen() } } };
  const agent = await load(world, definition);
  definition.model = "openai/other";
  world.reply({ calls: [["t", { n: [2, 1] }]] }, { text: "{}" });
  const history = Object.freeze([Object.freeze({ role: "user", text: "earlier" })]);
  const tools = [tool(({ n }) => n.sort().join(), { parameters: frozen() })];
  function beforeToolCall({ input }) {
    input.n.pop();
    return "allow";
  }
  const { messages } = await runAgent(agent, { history, tools, beforeToolCall });
  assert.equal(world.last.body.model, "m");
  assert.deepEqual([messages[2].toolCalls[0].input, toolResultsOf(world.last)], [{ n: [2, 1] }, ["1,2"]]);
});

scenario("a tool gets only valid input, and its errors and images go to the model", async (world) => {
  const image = { mediaType: "image/png", data: "AAAA" };
  const seen = [];
  const parameters = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  async function run({ n }) {
    seen.push(n);
    if (n === 0) throw new Error("not zero");
    return { text: "a chart", media: [image] };
  }
  world.reply({ calls: [{ n: "1" }, { n: 0 }, { n: 1 }].map((input) => ["t", input]) }, { text: "done" });
  const result = await runAgent(await load(world), { tools: [tool(run, { parameters })], attachments: [image] });
  const [invalid, thrown, good] = result.tool_call_details;
  assert.deepEqual(seen, [0, 1]);
  assert.match(invalid.output, /at \/n: .*integer/);
  assert.deepEqual([invalid.is_error, thrown.is_error, thrown.output, good.is_error], [true, true, "not zero", false]);
  assert.equal(world.last.raw.split("data:image/png;base64,AAAA").length - 1, 2);
});

scenario("the hook and the listener cover sub-agents, which do not get the caller's tools", async (world) => {
  world.agent('tools = ["write_file"]', { name: "child" });
  const agent = await load(world, { ...PLAIN, sub_agents: ["child"] });
  const write = (file) => ["write_file", { path: file, content: "x" }];
  world.reply(
    { calls: [["call_agent", { agent: "child", task: "write" }]] },
    { calls: ["allowed", "denied", "stubbed"].map(write) },
    { text: "done" },
  );
  const decisions = { denied: { deny: "no" }, stubbed: { stub: { text: "disk full", isError: true } } };
  const asked = [];
  const ends = [];
  await runAgent(agent, {
    tools: [tool(() => "")],
    async beforeToolCall({ agent, depth, name, input }) {
      asked.push(`${depth} ${agent} ${name}`);
      return decisions[input.path] ?? "allow";
    },
    onEvent: (event) => event.type === "end" && ends.push(event.agent),
  });
  assert.deepEqual(asked, ["0 plain call_agent", ...Array(3).fill("1 child write_file")]);
  assert.deepEqual(ends, ["child", "plain"]);
  assert.deepEqual(toolNamesOf(world.requests[1]), ["write_file"]);
  assert.deepEqual(toolResultsOf(world.requests[2]).slice(1), ["the call was denied: no", "disk full"]);
  assert.deepEqual(
    ["allowed", "denied", "stubbed"].map((file) => world.exists(`work/${file}`)),
    [true, false, false],
  );
});

scenario("a hook that fails in a sub-agent lets nothing through, and fails the whole run", async (world) => {
  world.agent('tools = ["write_file"]', { name: "child" });
  const agent = await load(world, { ...PLAIN, sub_agents: ["child"] });
  const bug = new Error("a bug");
  const answers = [undefined, true, false, "deny", {}, { deny: "no", stub: "yes" }, { stub: 7 }];
  for (const decide of [() => Promise.reject(bug), ...answers.map((answer) => () => answer)]) {
    world.reply(
      { calls: [["call_agent", { agent: "child", task: "write" }]] },
      { calls: [["write_file", { path: "f", content: "x" }]] },
      { text: "done" },
    );
    const beforeToolCall = ({ depth }) => (depth === 0 ? "allow" : decide());
    const error = await rejection(runAgent(agent, { beforeToolCall }), "usage", /^beforeToolCall failed: /);
    assert.ok(error.cause === bug || /must give "allow"/.test(error.message));
    assert.ok(!world.exists("work/f"));
  }
});

scenario("a listener that throws, or a tool that gives no text, fails the run", async (world) => {
  const agent = await load(world);
  const bug = new Error("a bug");
  for (const type of ["start", "reply", "end"]) {
    function onEvent(event) {
      if (event.type === type) throw bug;
    }
    assert.equal((await rejection(runAgent(agent, { onEvent }), "usage", /onEvent failed: a bug/)).cause, bug);
  }
  const rejecting = runAgent(agent, { onEvent: () => Promise.reject(bug) });
  assert.equal((await rejection(rejecting, "usage", /onEvent failed: a bug/)).cause, bug);
  world.reply({ calls: [["t", {}]] });
  await rejection(runAgent(agent, { tools: [tool(() => ({ rows: 1 }))] }), "usage", /the tool "t" failed/);
});

scenario("an abort stops a request, a hook and a tool, and what is left can be continued", async (world) => {
  const agent = await load(world);
  await rejection(runAgent(agent, { signal: AbortSignal.abort() }), "interrupted");
  assert.equal(world.requests.length, 0);

  const toolSignals = [];
  const stalls = {
    request: (stall) => world.reply(stall),
    hook: (stall) => ({ beforeToolCall: stall }),
    tool: (stall) => ({ tools: [tool((_, { signal }) => toolSignals.push(signal) && stall())] }),
  };
  for (const prepare of Object.values(stalls)) {
    const controller = new AbortController();
    world.reply({ calls: [["t", {}]] });
    const options = prepare(() => new Promise(() => controller.abort("enough")));
    const run = runAgent(agent, { prompt: "go", tools: [tool(() => "")], signal: controller.signal, ...options });
    const { cause, exitCode, result } = await rejection(run, "interrupted");
    assert.deepEqual([cause, exitCode, result.messages], ["enough", 130, [{ role: "user", text: "go" }]]);
  }
  assert.ok(toolSignals[0].aborted);
  await eventually(() => world.requests[0].socket.destroyed);
});

scenario("a failure has its kind and the work so far, and no key", async (world) => {
  const key = world.env.OPENAI_API_KEY;
  const agent = await load(world, PLAIN, { maxTokens: 100 });
  const events = [];
  world.reply({ text: key, calls: [["t", { key }]] }, failure(401, `bad ${key}`));
  const run = runAgent(agent, { tools: [tool(() => key)], onEvent: (event) => events.push(event) });
  const error = await rejection(run, "provider", /401/);
  assert.deepEqual([error.exitCode, error.result.tool_calls, error.result.messages.length], [3, 1, 3]);
  assert.ok(!inspect([agent, error, error.result, events], { depth: null, showHidden: true }).includes(CANARY));

  world.reply({ text: "dear", usage: [100, 5] });
  assert.equal((await rejection(runAgent(agent), "budget")).result.content, "dear");
  world.reply({ text: "half", finish: "length" });
  assert.equal((await runAgent(agent)).truncated, true);
  await rejection(runAgent(agent, { strict: true }), "answer");
  world.reply(HANG);
  await rejection(runAgent(await load(world, PLAIN, { timeout: 0.05 })), "timeout");
});

scenario("warnings are on the agent and among the events", async (world) => {
  const agent = await load(world, { ...PLAIN, description: "Plain.", files: ["*.none"] });
  assert.deepEqual([agent.name, agent.description, agent.warnings.length], ["plain", "Plain.", 1]);
  const events = [];
  await runAgent(agent, { onEvent: (event) => events.push(event) });
  assert.deepEqual(events[0], { type: "warning", message: agent.warnings[0], agent: "plain", depth: 0 });
  assert.match(agent.warnings[0], /\*\.none/);
});

scenario("a mistake in a call is named before any request", async (world) => {
  const agent = await load(world);
  const ok = () => "";
  for (const [source, message] of [
    ["nobody", /"nobody" not found/],
    [null, /the definition must be/],
    [{ name: "a" }, /model is missing/],
    [{ ...PLAIN, systemPrompt: "" }, /"systemPrompt"\. Did you mean "system_prompt"/],
    [{ ...agent, model: "openai/m" }, /unknown key "warnings"\. Remove it/],
  ]) {
    assert.equal((await rejection(load(world, source), "config", message)).result, undefined);
  }
  await rejection(load(world, PLAIN, { maxCost: Number.NaN }), "usage", /maxCost of loadAgent must be a number/);
  for (const [options, message] of [
    ["hello", /must be an object of options/],
    [{ beforeToolcall: ok }, /no option "beforeToolcall"\. Did you mean "beforeToolCall"/],
    [{ maxCost: 1 }, /Pass it to loadAgent/],
    [{ signal: new AbortController() }, /signal of runAgent must be an AbortSignal/],
    [{ history: [{ role: "user", content: "hi" }] }, /history\.0\.text of runAgent is missing/],
    [{ attachments: [{ mediaType: "image/png", data: "data:image/png;base64,AAAA" }] }, /0\.data .* must be base64/],
    [{ vars: { colour: "red" } }, /no variable "colour"/],
    [{ tools: [tool(ok, { name: "a.b" })] }, /tools\.0\.name/],
    [{ tools: [tool(ok, { parameters: { type: "string" } })] }, /tools\.0\.parameters/],
    [{ tools: [tool(ok), tool(ok)] }, /two of the tools are named "t"/],
  ]) {
    await rejection(runAgent(agent, options), "usage", message);
  }
  const dangling = tool(ok, { parameters: { type: "object", $ref: "#/nowhere" } });
  await rejection(runAgent(agent, { tools: [dangling] }), "config", /tool "t" is not a usable JSON Schema/);
  await rejection(runAgent(agent, { prompt: "é".repeat(2 ** 25 + 1) }), "limit", /64 MiB/);
  assert.equal(world.requests.length, 0);
});

const HOST_PROGRAM = `
const assert = require("node:assert/strict");
void [fetch, Headers, crypto, process.stdout];
const state = () => ({
  globals: Reflect.ownKeys(globalThis),
  events: process.eventNames().map((name) => [name, process.listenerCount(name)]),
  env: Object.keys(process.env),
  rest: [process.cwd(), process.umask(), process.exitCode, Error.stackTraceLimit],
});
new Headers();
const before = state();
require(process.argv[1]).runAgent("a").then(({ content }) => {
  assert.deepEqual(state(), before);
  console.log(content);
});`;

scenario("a run prints nothing, changes no global, leaves no process, and lets its program exit", async (world) => {
  const server = scripted(({ dig }) => dig());
  agentWith(world, server, 'tools = ["run_command"]\nfiles = ["*.none"]\ntimeout = 600\n[shell]\nsandbox = "off"');
  const background = ["run_command", { command: "sleep 200 & echo $! >> pids" }];
  world.reply({ calls: [["t", {}], background] }, { text: "done" });
  const { code, stdout, stderr } = await world.spawn([process.execPath, "-e", HOST_PROGRAM, ROOT]);
  assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: "done\n", stderr: "" });
  await assertAllGone(world, 3);
  assert.ok(!world.exists("data"));
});
