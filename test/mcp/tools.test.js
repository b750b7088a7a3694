// What a server lists, and what the model gets of it.
import assert from "node:assert/strict";
import { toolNamesOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";
import { agentWith, failureOf, scripted, stdio } from "./support.js";

scenario("every page is offered, past an empty page and an empty cursor", async (world) => {
  const server = scripted(({ tools }) => ({
    "tools/list": ({ cursor }) => {
      if (cursor === undefined) return { tools: [], nextCursor: "" };
      const page = Number(cursor);
      return { ...tools(`t${page}`), ...(page < 99 && { nextCursor: String(page + 1) }) };
    },
  }));
  agentWith(world, server);
  assert.deepEqual(await world.useTools(["t99", {}]), ["called t99"]);
  assert.deepEqual(
    toolNamesOf(world.last),
    Array.from({ length: 100 }, (_, page) => `t${page}`),
  );
});

scenario("pages that never end are an error", async (world) => {
  agentWith(
    world,
    scripted(() => ({ "tools/list": (_, { id }) => ({ tools: [], nextCursor: `after ${id}` }) })),
  );
  assert.match(await failureOf(world, 1), /MCP server "s".*failed to connect.*10000/);
});

scenario("names are made legal and unique, and the server hears its own", async (world) => {
  const server = scripted(({ tools }) => ({
    "tools/list": () => tools("a.b", "a_b", "a/b", "1st", "read.file", `${"x".repeat(70)}1`, `${"x".repeat(70)}2`),
  }));
  agentWith(world, server, 'tools = ["read_file"]');
  const mapped = ["a_b_2", "a_b", "a_b_3", "_1st", "read_file_2", "x".repeat(64), `${"x".repeat(62)}_2`];
  const heard = await world.useTools(...mapped.map((name) => [name, {}]));
  assert.deepEqual(toolNamesOf(world.last), ["read_file", ...mapped]);
  assert.deepEqual(
    heard.map((text) => text.replace("called ", "")),
    ["a.b", "a_b", "a/b", "1st", "read.file", `${"x".repeat(70)}1`, `${"x".repeat(70)}2`],
  );
});

scenario("a schema and its arguments pass whole", async (world) => {
  const schema = {
    type: "object",
    properties: { rows: { type: "array", items: { $ref: "#/$defs/row" } } },
    $defs: { row: { anyOf: [{ type: "null" }, { type: "object", additionalProperties: { enum: [1, 2.5] } }] } },
    additionalProperties: false,
  };
  world.write("work/schema.json", JSON.stringify(schema));
  const server = scripted(({ fs, text }) => ({
    "tools/list": () => ({ tools: [{ name: "t", inputSchema: JSON.parse(fs.readFileSync("schema.json")) }] }),
    "tools/call": (params) => text(JSON.stringify(params.arguments)),
  }));
  agentWith(world, server);
  const input = { rows: [null, { "a b": 2.5 }] };
  assert.deepEqual(await world.useTools(["t", input]), [JSON.stringify(input)]);
  assert.deepEqual(world.last.body.tools[0].function.parameters, schema);
});

scenario("a schema that providers refuse is offered in a form that they take", async (world) => {
  const oneOf = [
    { properties: { by: { const: "id" }, ids: { type: "array" } }, required: ["ids"] },
    { properties: { by: { const: "name" } } },
  ];
  const own = { not: { type: "string", default: { type: "array" } } };
  world.write("work/schema.json", JSON.stringify({ type: "object", properties: own, oneOf }));
  const server = scripted(({ fs, text }) => ({
    "tools/list": () => ({ tools: [{ name: "t", inputSchema: JSON.parse(fs.readFileSync("schema.json")) }] }),
    "tools/call": () => text("done"),
  }));
  agentWith(world, server);
  assert.deepEqual(await world.useTools(["t", { by: "name" }]), ["done"]);
  assert.deepEqual(world.last.body.tools[0].function.parameters, {
    type: "object",
    description: `The arguments must also match ${JSON.stringify({ oneOf })}`,
    properties: { by: { anyOf: [{ const: "id" }, { const: "name" }] }, ids: { type: "array", items: {} }, ...own },
  });
});

scenario("one name on two servers is an error, until `tools` picks", async (world) => {
  const one = { ...scripted(({ tools }) => ({ "tools/list": () => tools("search", "fetch") })), name: "one" };
  const two = { ...scripted(({ tools }) => ({ "tools/list": () => tools("search") })), name: "two" };
  agentWith(world, [one, two]);
  assert.match(await failureOf(world, 2), /"one" and MCP server "two" both have a tool "search"/);

  agentWith(world, [{ ...one, tools: ["fetch", "serch"] }, two]);
  const { code, stderr } = await world.run();
  assert.equal(code, 0);
  assert.deepEqual(toolNamesOf(world.last), ["fetch", "search"]);
  assert.match(stderr, /"one" has no tool "serch"\. Did you mean "search"\?/);
});

scenario("servers connect at the same time", async (world) => {
  const server = scripted(async ({ fs, tools }) => {
    while (fs.readFileSync("pids", "utf8").trim().split("\n").length < 2) await new Promise((go) => setTimeout(go, 10));
    return { "tools/list": () => tools(`t${process.pid}`) };
  });
  agentWith(world, [server, { ...server, name: "other" }]);
  assert.equal((await world.run()).code, 0);
  assert.equal(toolNamesOf(world.last).length, 2);
});

scenario("a server without tools is no error", async (world) => {
  const server = scripted(() => ({
    initialize: () => ({ protocolVersion: "2024-11-05", capabilities: {}, serverInfo: { name: "x", version: "1" } }),
    "tools/list": () => process.exit(9),
  }));
  agentWith(world, server);
  const { code, stdout, stderr } = await world.run();
  assert.deepEqual([code, stdout, stderr, toolNamesOf(world.last)], [0, "ok", "", []]);
});

scenario("structured content arrives once, foreign media as a note, and a flood is cut", async (world) => {
  const server = scripted(({ text }) => ({
    "tools/call": ({ arguments: { result } }) => result ?? text("é".repeat(2 ** 20)),
  }));
  agentWith(world, server);
  const said = (text) => [{ type: "text", text }];
  const [alone, repeated, added, audio, flood] = await world.useTools(
    ["t", { result: { content: [], structuredContent: { n: 1 } } }],
    ["t", { result: { content: said('{ "n": 1 }'), structuredContent: { n: 1 } } }],
    ["t", { result: { content: said("One row."), structuredContent: { n: 1 } } }],
    ["t", { result: { content: [{ type: "audio", mimeType: "audio/wav", data: "AAAA" }] } }],
    ["t", {}],
  );
  assert.deepEqual([alone, repeated, added], ['{"n":1}', '{ "n": 1 }', 'One row.\n{"n":1}']);
  assert.match(audio, /Left out: audio\/wav/);
  assert.equal(flood, `${"é".repeat(2 ** 19)}\n[Cut at 1 MiB. Ask for less at once.]`);
});

scenario("a file keeps its address, and neither an empty file nor an empty error is passed on bare", async (world) => {
  agentWith(
    world,
    scripted(() => ({ "tools/call": (params) => params.arguments })),
  );
  const resource = { uri: "file:///chart.png", mimeType: "Image/PNG; name=chart", blob: "AAAA" };
  const results = [
    { content: [{ type: "resource", resource }] },
    { content: [{ type: "image", mimeType: "image/png", data: "" }] },
    { content: [], isError: true },
  ];
  world.reply({ calls: results.map((result) => ["t", result]) }, { text: "done" });
  const { json } = await world.run(["--json"]);
  assert.deepEqual(
    json.tool_call_details.map(({ output }) => output),
    ["[file:///chart.png]", "[An empty image/png file]", "The tool failed and gave no reason."],
  );
  assert.deepEqual(world.last.raw.match(/data:image[^"]*/g), ["data:image/png;base64,AAAA"]);
});

scenario("a tool that has run gives its result, whatever its output schema says", async (world) => {
  const server = scripted(({ text }) => {
    const tool = (name, more) => ({ name, inputSchema: { type: "object" }, outputSchema: { type: "object", ...more } });
    const old = tool("old", { $schema: "http://json-schema.org/draft-04/schema#" });
    return {
      "tools/list": () => ({ tools: [old, tool("wrong", { required: ["id"] })] }),
      "tools/call": () => ({ ...text("Sent."), structuredContent: { n: 1 } }),
    };
  });
  agentWith(world, server);
  assert.deepEqual(await world.useTools(["old", {}], ["wrong", {}]), Array(2).fill('Sent.\n{"n":1}'));
});

scenario("--dry-run and `agents check` start no server", async (world) => {
  agentWith(world, [
    scripted(() => ({})),
    { ...stdio("no-such-program"), name: "missing" },
    { name: "locked", transport: "sse", url: world.url, headers: { Authorization: "Bearer ${UNSET}" } },
  ]);
  assert.match((await world.run(["--dry-run"])).stdout, /missing/);
  const { code, stdout, stderr } = await world.axe(["agents", "check", "a"]);
  assert.equal(code, 2);
  assert.match(stdout + stderr, /"missing": the program no-such-program was not found/);
  assert.match(stdout + stderr, /"Authorization" of MCP server "locked".*UNSET/);
  assert.deepEqual([world.exists("work/pids"), world.requests.length], [false, 0]);
});
