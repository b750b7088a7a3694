// Servers that others wrote.
import assert from "node:assert/strict";
import path from "node:path";
import { toolNamesOf, toolResultsOf } from "../support/mock-provider.js";
import { eventually, ROOT, scenario } from "../support/world.js";
import { agentWith, official, stdio } from "./support.js";

async function listening(world, mode, transport, route) {
  const preload = path.join(ROOT, "test/mcp/loopback.cjs");
  const { output } = world.spawn([process.execPath, "-r", preload, official("server-everything"), mode]);
  const [, port] = await eventually(() => /port (\d+)\./.exec(output.stdout));
  return { transport, url: `http://127.0.0.1:${port}${route}` };
}

const EVERYTHING = {
  stdio: () => stdio(process.execPath, official("server-everything")),
  sse: (world) => listening(world, "sse", "sse", "/sse"),
  "streamable-http": (world) => listening(world, "streamableHttp", "streamable-http", "/mcp"),
};

for (const [transport, start] of Object.entries(EVERYTHING)) {
  scenario(`server-everything over ${transport}`, async (world) => {
    agentWith(world, await start(world));
    const long = "é世😀".repeat(30_000);
    const calls = [
      ["echo", { message: long }],
      ["trigger-long-running-operation", { duration: 0.1, steps: 2 }],
      ["get-sum", { a: 2, b: 40 }],
      ["get-sum", { a: "two" }],
      ["get-structured-content", { location: "Chicago" }],
      ["get-resource-links", { count: 1 }],
      ["get-resource-reference", { resourceType: "Text", resourceId: 1 }],
      ["get-tiny-image", {}],
    ];
    world.reply({ calls }, { text: "done" });
    const { code, json, stderr } = await world.run(["--json"]);
    assert.deepEqual([code, stderr], [0, ""]);

    const sum = world.last.body.tools.find((tool) => tool.function.name === "get-sum").function;
    assert.deepEqual(sum.parameters.required, ["a", "b"]);
    assert.ok(!toolNamesOf(world.last).includes("simulate-research-query"), "it needs MCP's tasks");

    const [echo, slow, total, , weather, link, resource] = toolResultsOf(world.last);
    assert.equal(echo, `Echo: ${long}`);
    assert.match(slow, /completed/);
    assert.match(total, /is 42/);
    assert.deepEqual(Object.keys(JSON.parse(weather)), ["temperature", "conditions", "humidity"]);
    assert.match(link, /\[Link to .*: demo:\/\//);
    assert.match(resource, /\[demo:\/\/\S+\]\nResource 1/);
    assert.match(world.last.body.messages.at(-1).content[0].image_url.url, /^data:image\/png;base64,iVBOR/);
    assert.deepEqual(
      json.tool_call_details.map((call) => call.is_error),
      calls.map((_, index) => index === 3),
    );
  });
}

scenario("server-filesystem reads, writes and refuses", async (world) => {
  agentWith(world, stdio(process.execPath, official("server-filesystem"), "."), 'tools = ["list_directory"]');
  const outside = world.write("outside.txt", "private");
  const [, , read, refused, listing] = await world.useTools(
    ["write_file", { path: "n.txt", content: "one\n" }],
    ["edit_file", { path: "n.txt", edits: [{ oldText: "one", newText: "två" }] }],
    ["read_text_file", { path: "n.txt" }],
    ["read_text_file", { path: outside }],
    ["list_directory", { path: "." }],
  );
  assert.equal(world.read("work/n.txt"), "två\n");
  assert.equal(read, "två\n");
  assert.match(refused, /Access denied/);
  assert.doesNotMatch(listing, /\[FILE\]/, "the built-in wins the name");
  assert.match(listing, /^n\.txt$/m);
});

scenario("a server gets its own env and none of axe's keys", async (world) => {
  world.env.TICKET = "a-ticket-of-some-length";
  agentWith(world, { ...EVERYTHING.stdio(), env: { PLAIN: "$1 as written", GIVEN: "<${TICKET}>" } });
  const [seen] = await world.useTools(["get-env", {}]);
  const { PATH, HOME, LANG, __CF_USER_TEXT_ENCODING: _, ...rest } = JSON.parse(seen);
  assert.deepEqual([PATH, HOME, LANG], [world.env.PATH, world.env.HOME, world.env.LANG]);
  assert.deepEqual(rest, { PLAIN: "$1 as written", GIVEN: "<[redacted]>" });
});
