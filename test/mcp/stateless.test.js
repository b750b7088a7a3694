import assert from "node:assert/strict";
import { createMcpHandler } from "@modelcontextprotocol/server";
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
