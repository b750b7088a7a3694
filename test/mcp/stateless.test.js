import assert from "node:assert/strict";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { toolNamesOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";
import { createServer, STATELESS_SERVER } from "./stateless-server.js";
import { agentWith, assertAllGone, stdio } from "./support.js";

scenario("a server that has only the stateless revision works over stdio, and starts once", async (world) => {
  agentWith(world, stdio("sh", "-c", 'echo $$ >> pids; exec "$0" "$1"', process.execPath, STATELESS_SERVER));
  assert.deepEqual(await world.useTools(["shout", { word: "hey" }]), ["HEY"]);
  await assertAllGone(world, 1);
});

scenario("a server that has only the stateless revision works over HTTP", async (world) => {
  const handler = createMcpHandler(createServer, { legacy: "reject" });
  let last;
  const url = await world.serve(async (request, response) => {
    const { method, headers } = request;
    last = headers;
    const body = method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const answer = await handler.fetch(new Request(url + request.url, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  agentWith(world, { transport: "streamable-http", url });
  assert.deepEqual(await world.useTools(["shout", { word: "hey" }]), ["HEY"]);
  assert.deepEqual([last["mcp-protocol-version"], last["mcp-name"]], ["2026-07-28", "shout"]);
});

scenario("marked arguments are mirrored in headers, and a tool with a bad mark is left out aloud", async (world) => {
  const marked = (name, header) => ({
    name,
    inputSchema: { type: "object", properties: { region: { type: "string", "x-mcp-header": header } } },
  });
  const url = await world.serve(async (request, response) => {
    const { id, method } = JSON.parse(Buffer.concat(await request.toArray()));
    const region = request.headers["mcp-param-region"];
    const result = {
      "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
      "tools/list": { tools: [marked("good", "Region"), marked("bad", "no spaces")] },
      "tools/call": { content: [{ type: "text", text: region }], structuredContent: region },
    }[method];
    if (!result) return response.writeHead(400).end();
    const answer = {
      jsonrpc: "2.0",
      id,
      result: { resultType: "complete", ttlMs: 0, cacheScope: "public", ...result },
    };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });
  agentWith(world, { transport: "streamable-http", url });
  world.reply({ calls: [["good", { region: "north" }]] }, { text: "done" });
  const { json, stderr } = await world.run(["--json"]);
  assert.deepEqual([toolNamesOf(world.last), json.tool_call_details[0].output], [["good"], "north"]);
  assert.match(stderr, /warning: MCP server "s": .*'bad'.*x-mcp-header/);
});
