import assert from "node:assert/strict";
import fs from "node:fs";
import { failure, HANG, userOf } from "../support/mock-provider.js";
import { CANARY, eventually, ROOT, scenario } from "../support/world.js";
import { FILE, lasting, record, replay, scriptAgents } from "./support.js";

const delegate = (task, agent = "b") => ["call_agent", { agent, task }];

scenario("a replay gives the recorded envelope, and runs no tool", async (world) => {
  world.write("config/axe/config.toml", '[prices."openai/m"]\ninput = 1\noutput = 2\n');
  world.agent('tools = ["write_file", "read_file"]');
  const calls = [
    ["write_file", { path: "out.txt", content: "one\ntwo" }],
    ["read_file", { path: "missing.txt" }],
    ["no_such_tool", {}],
    ["read_file", "{not json"],
  ];
  world.reply({ calls }, { text: "first\r\nsecond 世界 {{axe:home}} [redacted]\n" });
  const recorded = await record(world, ["--json"], { stdin: "{{axe:workdir}}" });
  assert.equal(recorded.json.cost, 0.00004);
  fs.rmSync(world.path("work/out.txt"));

  const replayed = await replay(world, ["--json"], { stdin: "{{axe:workdir}}" });
  assert.equal(replayed.stderr, "");
  assert.deepEqual(lasting(replayed.json), lasting(recorded.json));
  assert.equal((await replay(world, ["--stream"], { stdin: "{{axe:workdir}}" })).stdout, recorded.json.content);
  assert.ok(!world.exists("work/out.txt"));
});

scenario("a replay neither reads nor writes memory, a session, artifacts or the run log", async (world) => {
  world.agent("[memory]\nenabled = true\n[artifacts]\nenabled = true\ndir = 'made'");
  world.reply({ text: "a private answer" }, { text: "second" });
  await world.run(["--session", "s"]);
  await record(world, ["--session", "s"]);
  assert.match(world.last.raw, /a private answer/);
  assert.doesNotMatch(world.read(`work/${FILE}`), /a private answer/);
  assert.equal((await replay(world, ["--session", "s"])).stdout, "second");

  for (const folder of ["data", "cache", "work/made"]) fs.rmSync(world.path(folder), { recursive: true, force: true });
  const before = fs.readdirSync(world.root, { recursive: true });
  assert.equal((await replay(world, ["--session", "s"])).stdout, "second");
  assert.deepEqual(fs.readdirSync(world.root, { recursive: true }), before);
});

scenario("a replay starts no MCP server", async (world) => {
  const server = `${ROOT}node_modules/@modelcontextprotocol/server-filesystem/dist/index.js`;
  const agent = (command) =>
    world.agent(`[[mcp_servers]]\nname = "f"\ntransport = "stdio"\ncommand = '${command}'\nargs = ['${server}', "."]`);
  agent(process.execPath);
  world.reply({ calls: [["list_allowed_directories", {}]] }, { text: "done" });
  await record(world);
  assert.ok(!world.read(`work/${FILE}`).includes(world.root));
  agent("no-such-program");
  const { json } = await replay(world, ["--json"]);
  assert.equal(json.tool_call_details[0].output, `Allowed directories:\n${world.cwd}`);
});

scenario("parallel sub-agents give one file, whichever finishes first", async (world) => {
  world.agent('system_prompt = "top"\nsub_agents = ["b"]');
  world.agent('system_prompt = "child"', { name: "b" });
  const tasks = Array.from({ length: 12 }, (_, index) => `Task: ${index}`);
  const files = [];
  for (const order of [tasks, tasks.toReversed()]) {
    let answered = 0;
    async function when(request) {
      await eventually(() => order[answered] === userOf(request));
      answered++;
      return { text: `did ${userOf(request)}` };
    }
    scriptAgents(world, {
      top: [{ calls: tasks.map((_, at) => delegate(`${at}`)) }, { text: "ok" }],
      child: [{ when }],
    });
    await record(world);
    files.push(world.read(`work/${FILE}`));
  }
  assert.equal(files[0], files[1]);
  const { json } = await replay(world, ["--json"]);
  assert.deepEqual(
    json.tool_call_details.map(({ output }) => output),
    tasks.map((task) => `did ${task}`),
  );
});

scenario("a sub-agent that failed fails the same way, without the wait", async (world) => {
  world.agent('system_prompt = "top"\nsub_agents = ["down", "slow", "keyless"]');
  world.agent('system_prompt = "down"', { name: "down" });
  world.agent('system_prompt = "slow"\ntimeout = 1', { name: "slow" });
  world.agent("", { name: "keyless", model: "minimax/m" });
  const calls = ["down", "slow", "keyless"].map((name) => delegate("go", name));
  scriptAgents(world, { top: [{ calls }, { text: "coped" }], down: [failure(500)], slow: [HANG] });
  const { json } = await record(world, ["--json"], { env: { MINIMAX_API_KEY: "" } });
  assert.match(json.tool_call_details.map(({ output }) => output).join(), /500.*timed out.*MINIMAX_API_KEY/s);
  assert.deepEqual(lasting((await replay(world, ["--json"])).json), lasting(json));
});

scenario("a run that failed replays with its exit code", async (world) => {
  world.agent('tools = ["list_directory"]');
  const listing = { calls: [["list_directory", { path: "." }]] };
  for (const [code, flags, ...replies] of [
    [3, [], listing, failure(503)],
    [4, ["--max-tokens", "20"], listing],
    [1, ["--max-turns", "2"], listing],
    [5, [], { text: "", finish: "length" }],
  ]) {
    world.reply(...replies);
    const recorded = await record(world, ["--json", ...flags], { code });
    assert.deepEqual(lasting((await replay(world, ["--json", ...flags])).json), lasting(recorded.json));
  }
});

scenario("a budget that stops one of two racing sub-agents replays as exit 4", async (world) => {
  world.agent('system_prompt = "top"\nsub_agents = ["b", "c"]\n[budget]\nmax_tokens = 1000');
  for (const name of ["b", "c"]) world.agent(`system_prompt = "${name}"\ntools = ["list_directory"]`, { name });
  const listing = { calls: [["list_directory", { path: "." }]] };
  const when = () => eventually(() => run.output.stdout.includes('"exit_code":4') && listing);
  scriptAgents(world, {
    top: [{ calls: [delegate("go"), delegate("go", "c")] }],
    b: [{ when }],
    c: [listing, { text: "costly", usage: [1000, 1] }],
  });
  const run = world.run(["--record", FILE, "--events"]);
  assert.equal((await run).code, 4);
  const { code, stderr } = await replay(world);
  assert.equal(code, 4, stderr);
});

scenario("retries are not replayed, and repairs are", async (world) => {
  world.agent('[params]\nresponse_format = "json_object"\n[retry]\nmax_retries = 1\ninitial_delay_ms = 1');
  world.reply(failure(429), { text: "not json" }, { text: '{"a":1}' });
  await record(world);
  const { json } = await replay(world, ["--json"]);
  assert.deepEqual([json.content, json.retry_attempts, json.input_tokens], ['{"a":1}', 0, 20]);
});

scenario("a recording holds no key and no folder of the machine, and replays elsewhere", async (world) => {
  const project = "home/first (a+b)";
  world.write(`${project}/skills/s/SKILL.md`, "Be brief.");
  world.write(`${project}/.env`, `KEY=${world.env.OPENAI_API_KEY}\n`);
  world.agent('skill = "s"\ntools = ["read_file"]\nfiles = [".env"]', { folder: project });
  const skill = world.path(project, "skills/s/SKILL.md");
  world.reply({ calls: [["read_file", { path: skill }]] }, { text: `See ${skill}. ${world.env.OPENAI_API_KEY}` });
  // A log that is kept with the project names the first home folder for ever.
  const stdin = `at main (${world.path("home")}/app.js:1)`;
  const flags = (project) => ["-p", `look in ${world.path(project)}`, "--stdin"];
  const run = (project, flag, env) =>
    world.axe(["run", "a.toml", ...flags(project), flag, FILE], { cwd: world.path(project), stdin, env });
  assert.equal((await run(project, "--record")).code, 0);
  const text = world.read(`${project}/${FILE}`);
  assert.ok(!text.includes(world.root) && !text.includes(CANARY), text);

  fs.renameSync(world.path(project), world.path("a second place"));
  const replayed = await run("a second place", "--replay", { HOME: world.path("other"), OPENAI_API_KEY: "" });
  assert.equal(replayed.stderr, "");
  assert.equal(replayed.stdout, `See ${world.path("a second place")}/skills/s/SKILL.md. [redacted]`);
});

scenario("a recording grows with the conversation, not with its square", async (world) => {
  world.agent('tools = ["read_file"]');
  world.write("work/note.txt", "a rare phrase");
  world.reply(...Array(20).fill({ calls: [["read_file", { path: "note.txt" }]] }), { text: "done" });
  await record(world);
  assert.equal(world.read(`work/${FILE}`).split("a rare phrase").length - 1, 20);
});
