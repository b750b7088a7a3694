// Headers, sessions and faults on the two HTTP transports.
import assert from "node:assert/strict";
import { CANARY, eventually, scenario } from "../support/world.js";
import { agentWith, failureOf } from "./support.js";

const EVENT_STREAM = { "content-type": "text/event-stream" };

function answerTo({ id, method, params }) {
  const result = {
    initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: "x", version: "1" } },
    "tools/list": { tools: [{ name: "t", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "called" }] },
  }[method];
  return JSON.stringify({ jsonrpc: "2.0", id, result });
}

/** A server on either transport. `intercept(request, response, stream)` takes a request by giving something truthy. */
async function start(world, transport, intercept = () => false) {
  const seen = [];
  let stream;
  let sessions = 0;
  const origin = await world.serve(async (incoming, response) => {
    const message = JSON.parse(Buffer.concat(await incoming.toArray()).toString() || "{}");
    const request = { ...message, verb: incoming.method, url: incoming.url, headers: incoming.headers };
    seen.push(request);
    if (intercept(request, response, stream)) return;
    if (request.verb === "GET" && transport === "sse") {
      stream = response.writeHead(200, EVENT_STREAM);
      stream.write("event: endpoint\ndata: /post\n\n");
    } else if (request.verb === "GET") response.writeHead(405).end();
    else if (message.id === undefined) response.writeHead(202).end();
    else if (transport === "sse") {
      response.writeHead(202).end();
      stream.write(`data: ${answerTo(message)}\n\n`);
    } else {
      if (message.method === "initialize") response.setHeader("mcp-session-id", `session-${++sessions}`);
      response.writeHead(200, { "content-type": "application/json" }).end(answerTo(message));
    }
  });
  return { seen, origin, server: { transport, url: `${origin}/mcp` } };
}

for (const transport of ["sse", "streamable-http"]) {
  const headers = { Authorization: "Bearer ${TOKEN}", "X-Team": "blue" };
  const token = `${CANARY}mcp-token`;

  scenario(`${transport}: every request has the headers, also after a redirect within the host`, async (world) => {
    const { server, seen } = await start(
      world,
      transport,
      ({ url }, response) => url === "/mcp" && response.writeHead(307, { location: "/mcp/" }).end(),
    );
    world.env.TOKEN = token;
    agentWith(world, { ...server, headers });
    assert.deepEqual(await world.useTools(["t", {}]), ["called"]);
    for (const { headers } of seen)
      assert.deepEqual([headers.authorization, headers["x-team"]], [`Bearer ${token}`, "blue"]);
  });

  scenario(`${transport}: a redirect to another host is not followed`, async (world) => {
    const other = await start(world, transport);
    const redirect = (_, response) => response.writeHead(307, { location: other.server.url }).end();
    agentWith(world, { ...(await start(world, transport, redirect)).server, headers });
    assert.match(await failureOf(world, 1, [], { env: { TOKEN: token } }), /redirect/i);
    assert.deepEqual(other.seen, []);
  });

  scenario(`${transport}: a bad header or url is a configuration error`, async (world) => {
    const { server, seen } = await start(world, transport);
    agentWith(world, { ...server, headers });
    assert.match(await failureOf(world, 2, [], { env: { TOKEN: "" } }), /TOKEN, which is unset or empty/);
    assert.match(await failureOf(world, 2, [], { env: { TOKEN: "a\r\nX-Evil: 1" } }), /HTTP does not allow/);
    agentWith(world, { transport, url: server.url.replace("http://", "") });
    assert.match(await failureOf(world, 2), /not an http/);
    assert.deepEqual(seen, []);
  });

  const FAULTS = {
    "a refusal": [(response) => response.writeHead(401).end(`no to ${token}`), /401.*Check the credentials/],
    "a wrong path": [(response) => response.writeHead(404).end("<!DOCTYPE html><p>Lost"), /404[^<]*Check its url/],
    "a web page": [
      (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Hi"),
      /content.type/i,
    ],
    "a server error": [(response) => response.writeHead(503).end(), /503/],
    "a dropped connection": [(response) => response.destroy(), /failed to connect: \w/],
    "an empty stream": [(response) => response.writeHead(200, EVENT_STREAM).end(), /it closed/],
    "an endless event": [
      (response) => response.writeHead(200, EVENT_STREAM).write(`data: ${"x".repeat(65 * 2 ** 20)}`),
      /over the limit of 64 MiB/,
    ],
  };
  for (const [fault, [answer, cause]] of Object.entries(FAULTS)) {
    scenario(`${transport}: ${fault} fails the run`, async (world) => {
      const { server } = await start(world, transport, (_, response) => [answer(response)]);
      agentWith(world, { ...server, headers });
      const stderr = await failureOf(world, 1, ["--timeout", "60"], { env: { TOKEN: token } });
      assert.ok(stderr.startsWith(`axe: MCP server "s" (${server.url}) failed to connect: `), stderr);
      assert.match(stderr, cause);
    });
  }

  scenario(`${transport}: a silent server is named at the deadline`, async (world) => {
    agentWith(world, (await start(world, transport, () => true)).server);
    assert.match(await failureOf(world, 3, ["--timeout", "3"]), /"s" .* did not connect in time/);
  });

  scenario(`${transport}: a stream that dies in a call is an error result`, async (world) => {
    const { server } = await start(world, transport, ({ method }, response, stream) => {
      if (method !== "tools/call") return false;
      response.writeHead(200, EVENT_STREAM).write(": working\n\n", () => (stream ?? response).destroy());
      return true;
    });
    agentWith(world, server);
    assert.match((await world.useTools(["t", {}]))[0], /failed to run t/);
  });

  scenario(`${transport}: Ctrl-C cancels the call on the server`, async (world) => {
    const { server, seen } = await start(world, transport, ({ method }) => method === "tools/call");
    agentWith(world, server);
    world.reply({ calls: [["t", {}]] });
    const run = world.run();
    const call = await eventually(() => seen.find(({ method }) => method === "tools/call"));
    run.child.kill("SIGINT");
    assert.equal((await run).code, 130);
    const cancel = await eventually(() => seen.find(({ method }) => method === "notifications/cancelled"));
    assert.equal(cancel.params.requestId, call.id);
  });
}

scenario("an SSE server cannot send the messages to another host", async (world) => {
  const other = await start(world, "sse");
  const point = (_, response) => [
    response.writeHead(200, EVENT_STREAM).write(`event: endpoint\ndata: ${other.origin}\n\n`),
  ];
  agentWith(world, (await start(world, "sse", point)).server);
  assert.match(await failureOf(world, 1), /origin/);
  assert.deepEqual(other.seen, []);
});

scenario("a forgotten session is opened again once, and the last one is ended", async (world) => {
  const { server, seen } = await start(
    world,
    "streamable-http",
    ({ method, headers }, response) =>
      method === "tools/call" && headers["mcp-session-id"] === "session-1" && response.writeHead(404).end(),
  );
  agentWith(world, server);
  world.reply({ calls: Array(3).fill(["t", {}]) }, { text: "done" });
  const { json } = await world.run(["--json"]);
  assert.deepEqual(
    json.tool_call_details.map((call) => call.output),
    Array(3).fill("called"),
  );
  assert.equal(seen.filter(({ method }) => method === "initialize").length, 2);
  const goodbye = await eventually(() => seen.find(({ verb }) => verb === "DELETE"));
  assert.equal(goodbye.headers["mcp-session-id"], "session-2");
});

scenario("a server that is away while it restarts is reached by the next call", async (world) => {
  let handshakes = 0;
  const { server } = await start(world, "streamable-http", ({ method, headers }, response) => {
    if (method === "initialize") return ++handshakes === 2 && response.writeHead(503).end();
    return method === "tools/call" && headers["mcp-session-id"] === "session-1" && response.writeHead(404).end();
  });
  agentWith(world, server);
  world.reply({ calls: [["t", {}]] }, { calls: [["t", {}]] }, { text: "done" });
  const [during, after] = (await world.run(["--json"])).json.tool_call_details;
  assert.match(during.output, /HTTP 503/);
  assert.equal(after.output, "called");
});

scenario("a body that is not JSON, or not JSON-RPC, is called that", async (world) => {
  const { server } = await start(
    world,
    "streamable-http",
    ({ method, params }, response) =>
      method === "tools/call" &&
      response.writeHead(200, { "content-type": "application/json" }).end(params.arguments.body),
  );
  agentWith(world, server);
  const [cut, foreign] = await world.useTools(["t", { body: "{" }], ["t", { body: '{"ok":true}' }]);
  assert.match(cut, /failed to run t: its answer is not JSON\.$/);
  assert.match(foreign, /failed to run t: its answer is not valid MCP [^{]*$/);
});

scenario("credentials in the url are sent, and never shown", async (world) => {
  const { server, seen } = await start(world, "streamable-http", (_, response) => response.writeHead(403).end());
  agentWith(world, { ...server, url: `${server.url.replace("//", `//me:${CANARY}password@`)}?key=${CANARY}query` });
  assert.match(await failureOf(world, 1), /403/);
  assert.equal(seen[0].headers.authorization, `Basic ${btoa(`me:${CANARY}password`)}`);
  assert.equal(seen[0].url, `/mcp?key=${CANARY}query`);
});
