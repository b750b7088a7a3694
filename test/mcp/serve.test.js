import assert from "node:assert/strict";
import { Client, parseJSONRPCMessage } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { failure, HANG, systemOf, userOf } from "../support/mock-provider.js";
import { AXE, CANARY, eventually, scenario } from "../support/world.js";

const ERAS = { "the handshake": "legacy", "the stateless revision": { pin: "2026-07-28" } };

/** The official client, connected to `axe mcp serve`. */
async function connect(world, args = ["a"], mode = "legacy") {
  const [command, ...rest] = [...AXE, "mcp", "serve", ...args];
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  world.defer(() => client.close());
  await client.connect(new StdioClientTransport({ command, args: rest, env: world.env, cwd: world.cwd }));
  return client;
}

const ask = (client, input = {}, options = {}) => client.callTool({ name: "a", arguments: input }, options);
const text = (value) => [{ type: "text", text: value }];
const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const messagesIn = (stdout) => stdout.trim().split("\n").map(JSON.parse);

async function loggedCodes(world) {
  const { json } = await world.axe(["runs", "--json", "--agent", "a"]);
  return json.runs.map((run) => run.exit_code).sort();
}

const HELLO = line({
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
});
const CALL = line({ id: 1, method: "tools/call", params: { name: "a", arguments: { prompt: "hi" } } });

for (const [era, mode] of Object.entries(ERAS)) {
  scenario(`the official client lists and calls agents, with progress, on ${era}`, async (world) => {
    world.agent('description = "Reviews a diff."\ntools = ["read_file"]');
    world.agent("", { name: "v1.2 b" });
    world.write("work/note.txt", "hello");
    const client = await connect(world, ["a", "v1.2 b"], mode);
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name, description }) => [name, description]),
      [
        ["a", "Reviews a diff."],
        ["v1_2_b", "Runs the agent v1.2 b."],
      ],
    );

    // The client drops progress that it reads together with the result, so the last reply waits for it.
    const progress = [];
    world.script = async (_, index) => {
      if (index === 0) return { calls: [["read_file", { path: "note.txt" }]] };
      await eventually(() => progress.length >= 4);
      return { text: "Looks good ✓" };
    };
    const result = await ask(client, { prompt: "Review é" }, { onprogress: (step) => progress.push(step) });
    assert.deepEqual(result.content, text("Looks good ✓"));
    assert.ok(!result.isError);
    assert.equal(userOf(world.last), "Review é");
    assert.deepEqual(
      progress.slice(0, 4).map((step) => step.progress),
      [1, 2, 3, 4],
    );
    assert.equal(progress[2].message, '[a] call read_file {"path":"note.txt"}');
  });

  scenario(`a cancelled call drops its request, and the others go on, on ${era}`, async (world) => {
    world.agent();
    const client = await connect(world, ["a"], mode);
    const requestFor = (prompt) => world.requests.find((request) => userOf(request) === prompt);
    world.script = async (request) => {
      if (userOf(request) === "doomed") return HANG;
      await eventually(() => requestFor("doomed")?.socket.destroyed);
      return { text: "survived" };
    };
    const cancel = new AbortController();
    const doomed = ask(client, { prompt: "doomed" }, { signal: cancel.signal });
    const other = ask(client, { prompt: "other" });
    await eventually(() => world.requests.length === 2);
    cancel.abort();
    await assert.rejects(doomed);
    assert.deepEqual((await other).content, text("survived"));
    assert.deepEqual(await loggedCodes(world), [0, 130]);
  });
}

scenario("a slow reply does not look like a dead server", async (world) => {
  world.agent();
  const messages = [];
  world.script = async () => {
    await eventually(() => messages.includes("[a] still working"));
    return { text: "at last" };
  };
  const { content } = await ask(await connect(world), {}, { onprogress: ({ message }) => messages.push(message) });
  assert.deepEqual(content, text("at last"));
});

scenario("variables are inputs, and the prompt is data", async (world) => {
  world.agent('system_prompt = "{{tone}} in {{lang}}"\n[vars]\ntone = "Brief"\nlang = { required = true }');
  const client = await connect(world);
  const { inputSchema } = (await client.listTools()).tools[0];
  assert.deepEqual(inputSchema.required, ["lang"]);
  assert.deepEqual(inputSchema.properties.tone, { type: "string", default: "Brief" });

  await ask(client, { prompt: "{{lang}}", lang: "Welsh" });
  assert.deepEqual([systemOf(world.last), userOf(world.last)], ["Brief in Welsh", "{{lang}}"]);

  for (const [input, cause] of [
    [{}, /lang/],
    [{ lang: 7 }, /:\n- at \/lang: .*"string"\.$/],
    [{ lang: "Welsh", colour: "red" }, /:\n- at \/: .*"colour".*$/],
  ]) {
    const { isError, content } = await ask(client, input);
    assert.equal(isError, true);
    assert.match(content[0].text, cause);
  }
  assert.equal(world.requests.length, 1);
});

scenario("each call reads the agent's files again", async (world) => {
  world.agent('files = ["*.md"]');
  world.write("work/a.md", "first draft");
  const client = await connect(world);
  world.write("work/a.md", "second draft");
  await ask(client);
  assert.match(systemOf(world.last), /second draft/);

  world.agent('[params]\nresponse_format = "json_object"');
  world.reply({ text: '{"n":1}' });
  assert.deepEqual((await ask(client)).structuredContent, { n: 1 });

  world.agent("files = [");
  const broken = await ask(client);
  assert.equal(broken.isError, true);
  assert.match(broken.content[0].text, /a\.toml/);
});

scenario("a failed run is an error result without the key, and the server goes on", async (world) => {
  world.agent();
  const client = await connect(world);
  world.reply(failure(401, `bad key ${world.env.OPENAI_API_KEY}`), { text: "fine" });
  const { isError, content } = await ask(client);
  assert.equal(isError, true);
  assert.match(content[0].text, /401/);
  assert.ok(!content[0].text.includes(CANARY));
  assert.deepEqual((await ask(client)).content, text("fine"));
  await assert.rejects(client.callTool({ name: "nobody", arguments: {} }), /nobody/);
});

scenario("a budget is for each call, and the answer so far follows the error", async (world) => {
  world.agent();
  const client = await connect(world, ["a", "--max-tokens", "20"]);
  world.reply({ text: "one" }, { text: "two" }, { text: "dear", usage: [20, 5] });
  assert.deepEqual([(await ask(client)).content, (await ask(client)).content], [text("one"), text("two")]);
  const { isError, content } = await ask(client);
  assert.equal(isError, true);
  assert.match(content[0].text, /budget reached: used 25 of 20/);
  assert.equal(content[1].text, "dear");
});

scenario("an answer in a JSON format is also structured content", async (world) => {
  world.agent('[params]\nresponse_format = "json_object"');
  world.reply({ text: '{"score":3}' });
  const { content, structuredContent } = await ask(await connect(world));
  assert.deepEqual([content, structuredContent], [text('{"score":3}'), { score: 3 }]);
});

scenario("one agent can be another's MCP server", async (world) => {
  const [command, ...args] = [...AXE, "mcp", "serve", world.agent("", { name: "inner" })];
  const env = '{ OPENAI_API_KEY = "${OPENAI_API_KEY}", AXE_OPENAI_BASE_URL = "${AXE_OPENAI_BASE_URL}" }';
  const server = `name = "axe"\ntransport = "stdio"\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\nenv = ${env}`;
  world.agent(`[[mcp_servers]]\n${server}`);
  world.reply({ calls: [["inner", { prompt: "ping" }]] }, { text: "pong" }, { text: "done" });
  const { json } = await world.run(["--json"]);
  assert.equal(userOf(world.requests[1]), "ping");
  assert.equal(json.tool_call_details[0].output, "pong");
});

scenario("a line that is no message gets an error, and the next is answered", async (world) => {
  world.agent();
  const stdin = `\ufeff${HELLO.trim()}\r\n\n{oops\n{"id":5,"method":"ping"}\n${line({ id: 6, method: "tools/list" }).trim()}`;
  const { code, stdout, stderr } = await world.axe(["mcp", "serve", "a"], { stdin });
  assert.deepEqual([code, stderr], [0, ""]);
  const answers = new Map(messagesIn(stdout).map((message) => [message.id, message]));
  assert.equal(answers.get(0).result.serverInfo.name, "axe");
  assert.equal(answers.get(undefined).error.code, -32700);
  for (const answer of answers.values()) parseJSONRPCMessage(answer);
  assert.equal(answers.get(5).error.code, -32600);
  assert.equal(answers.get(6).result.tools[0].name, "a");
});

scenario("an endless line is refused", async (world) => {
  world.agent();
  const { code, stderr } = await world.sh("tr '\\0' x < /dev/zero | axe mcp serve a");
  assert.equal(code, 1);
  assert.match(stderr, /over the limit of 64 MiB/);
});

for (const [how, stop, expected] of [
  ["the end of stdin", (child) => child.stdin.end(), 0],
  ["SIGTERM", (child) => child.kill("SIGTERM"), 143],
]) {
  scenario(`${how} stops the server and the runs in progress`, async (world) => {
    world.agent();
    world.reply(HANG);
    const server = world.axe(["mcp", "serve", "a"], { stdin: null });
    server.child.stdin.write(HELLO + CALL);
    await eventually(() => world.requests.length === 1);
    stop(server.child);
    const { code, stderr } = await server;
    assert.deepEqual([code, stderr], [expected, ""]);
    assert.deepEqual(await loggedCodes(world), [expected || 130]);
  });
}

scenario("--verbose and warnings go to stderr, and unasked progress goes nowhere", async (world) => {
  world.agent('colour = "red"');
  const server = world.axe(["mcp", "serve", "a", "-v"], { stdin: null });
  server.child.stdin.write(HELLO + CALL);
  await eventually(() => server.output.stdout.includes('"ok"'));
  server.child.stdin.end();
  const { stdout, stderr } = await server;
  assert.deepEqual(
    messagesIn(stdout).map(({ id }) => id),
    [0, 1],
  );
  assert.equal(stderr.match(/warning: .*colour/g).length, 1);
  assert.match(stderr, /\[a\] turn 1: stop/);
});

scenario("agents that cannot be served stop it before it speaks", async (world) => {
  world.agent();
  world.agent('[vars]\nprompt = ""', { name: "b" });
  const twin = world.agent("", { folder: "elsewhere" });
  for (const [agents, expected, cause] of [
    [[], 1, /missing <agent\.\.\.>/],
    [["nobody"], 2, /"nobody" not found/],
    [["a", twin], 1, /would both be the tool "a"/],
    [["b"], 2, /variable "prompt"/],
  ]) {
    const { code, stdout, stderr } = await world.axe(["mcp", "serve", ...agents], { stdin: HELLO });
    assert.deepEqual([code, stdout], [expected, ""]);
    assert.match(stderr, cause);
  }
});
