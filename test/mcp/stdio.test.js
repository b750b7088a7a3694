// Stdio servers that are missing, crash, hang or print noise.
import assert from "node:assert/strict";
import { eventually, scenario } from "../support/world.js";
import { agentWith, assertAllGone, failureOf, scripted, stdio } from "./support.js";

const UNUSABLE = {
  "is missing": [stdio("no-such-program"), /\(no-such-program\) failed to connect: the program was not found/],
  "cannot be run": [stdio("/dev/null"), /permission denied\. Make the file executable/],
  "has its arguments in its command": [stdio("sh -c true"), /not found\. .* belong in args\.\n/],
  "exits at once": [
    stdio("sh", "-c", "echo no database >&2; exit 7"),
    /code 7\.\nIts stderr ended with:\n {2}no database/,
  ],
  "prints its usage": [stdio("sh", "-c", "echo Usage: serve DIR"), /not MCP: Usage: serve DIR/],
  "closes its stdout": [stdio("sh", "-c", "exec sleep 100 >&-"), /it closed its stdout/],
  "floods its stdout": [stdio("yes"), /floods its stdout/],
  "sends an endless line": [stdio("cat", "/dev/zero"), /over the limit of 64 MiB/],
  "echoes its input": [stdio("cat"), /failed to connect/],
  "speaks an unknown revision": [
    scripted(() => ({
      initialize: () => ({ protocolVersion: "1999-01-01", capabilities: {}, serverInfo: { name: "x", version: "1" } }),
    })),
    /1999-01-01/,
  ],
  "refuses the handshake": [
    scripted(({ send }) => ({
      initialize: (_, { id }) => void send({ id, error: { code: -32000, message: "no licence" } }),
    })),
    /no licence/,
  ],
  "lists nonsense": [
    scripted(() => ({ "tools/list": () => ({ tools: [{ name: "t", inputSchema: {} }] }) })),
    /not valid MCP at tools\.0\.inputSchema\.type \([^{]*"object"\)\. Update/,
  ],
};

for (const [fault, [server, cause]] of Object.entries(UNUSABLE)) {
  scenario(`a server that ${fault} fails the run`, async (world) => {
    agentWith(world, server);
    const stderr = await failureOf(world, 1, ["--timeout", "30"]);
    assert.match(stderr, /^axe: MCP server "s" /);
    assert.match(stderr, cause);
  });
}

scenario("a server's last words do not hold its key", async (world) => {
  agentWith(world, { ...stdio("sh", "-c", "echo bad $KEY >&2; echo $KEY"), env: { KEY: "${TAVILY_API_KEY}" } });
  assert.match(await failureOf(world, 1), /bad \[redacted\]/);
});

scenario("noise, CRLF, split characters and requests of its own do no harm", async (world) => {
  const server = scripted(({ print, send, text }) => {
    print('\ufeffListening...\r\n\n{"level":"info"}\n[1, 2]\n{broken\n');
    process.stderr.write("log\n".repeat(200_000));
    let call;
    return {
      "tools/call": (_, { id }) => {
        call = id;
        send({ method: "notifications/message", params: { level: "info", data: "working" } });
        send({ id: 4242, result: {} });
        send({ id: "mine", method: "ping" });
      },
      async answer(_, { id, result }) {
        const reply = { jsonrpc: "2.0", id: call, result: text(`世界 ${id} ${JSON.stringify(result)}`) };
        for (const byte of Buffer.from(`${JSON.stringify(reply)}\r\n`)) {
          print(Buffer.of(byte));
          await new Promise((go) => setTimeout(go, 1));
        }
      },
    };
  });
  agentWith(world, server);
  world.reply({ calls: [["t", {}]] }, { text: "done" });
  const { json, stderr } = await world.run(["--json"]);
  assert.deepEqual([json.tool_call_details[0].output, stderr], ["世界 mine {}", ""]);
});

scenario("a bad answer or a crash in a call is the model's to handle", async (world) => {
  const server = scripted(({ send }) => ({
    "tools/call": ({ arguments: { answer } }, { id }) => {
      if (answer) return void send({ id, ...answer });
      process.stderr.write("out of memory\n", () => process.exit(3));
    },
  }));
  agentWith(world, server);
  const [refused, malformed, misshapen, crashed, after] = await world.useTools(
    ["t", { answer: { error: { code: -32602, message: "no such row" } } }],
    ["t", { answer: { result: 7 } }],
    ["t", { answer: { result: { content: "text" } } }],
    ["t", {}],
    ["t", {}],
  );
  assert.match(refused, /failed to run t: .*no such row/);
  assert.match(malformed, /not valid JSON-RPC/);
  assert.match(misshapen, /failed to run t: .*content/);
  for (const result of [crashed, after]) assert.match(result, /exited with code 3.*out of memory/s);
});

scenario("a server that never answers is named at the deadline, and ended", async (world) => {
  agentWith(world, stdio("sh", "-c", "echo $$ > pids; trap '' TERM; exec sleep 100"));
  assert.match(await failureOf(world, 3, ["--timeout", "3"]), /MCP server "s" \(sh\) did not connect in time/);
  await assertAllGone(world, 1);
});

scenario("a server gets the time to leave by itself", async (world) => {
  const server = scripted(({ fs }) => void process.stdin.on("end", () => fs.writeFileSync("saved", "")));
  agentWith(world, server);
  assert.equal((await world.run()).code, 0);
  assert.ok(world.exists("work/saved"));
});

scenario("a stubborn server and its child are gone after a good run", async (world) => {
  agentWith(
    world,
    scripted(({ dig }) => dig()),
  );
  assert.deepEqual(await world.useTools(["t", {}]), ["called t"]);
  await assertAllGone(world, 2);
});

scenario("a server that fails takes the others with it", async (world) => {
  const failing = stdio("sh", "-c", "until [ -e ready ]; do sleep 0.02; done; exit 1");
  const stubborn = scripted(({ dig, fs }) => {
    dig();
    fs.writeFileSync("ready", "");
  });
  agentWith(world, [failing, { ...stubborn, name: "other" }]);
  await failureOf(world, 1);
  await assertAllGone(world, 2);
});

for (const [signal, expected] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
  scenario(`${signal} during a call ends the server`, async (world) => {
    const server = scripted(({ dig, fs }) => {
      dig();
      return { "tools/call": () => fs.writeFileSync("called", "") };
    });
    agentWith(world, server);
    world.reply({ calls: [["t", {}]] });
    const run = world.run();
    await eventually(() => world.exists("work/called"));
    run.child.kill(signal);
    const { code, stderr } = await run;
    assert.deepEqual([code, stderr], [expected, ""]);
    await assertAllGone(world, 2);
  });
}
