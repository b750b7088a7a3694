// A stdio MCP server for tests of odd behaviour. Its argument is the source of a function, which gets `kit` and
// gives handlers by method. A handler that gives undefined sends no answer.
import { spawn } from "node:child_process";
import fs from "node:fs";
import readline from "node:readline";

const kit = {
  fs,
  print: (text) => process.stdout.write(text),
  send: (message) => kit.print(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`),
  tools: (...names) => ({ tools: names.map((name) => ({ name, inputSchema: { type: "object" } })) }),
  text: (text) => ({ content: [{ type: "text", text }] }),
  /** Outlives the end of stdin and SIGTERM, and so does a child that holds its pipes. */
  dig() {
    process.on("SIGTERM", () => {});
    setTimeout(() => {}, 100_000);
    const child = spawn("sh", ["-c", "trap '' TERM; exec sleep 100"], { stdio: "inherit" });
    fs.appendFileSync("pids", `${child.pid}\n`);
  },
};

fs.appendFileSync("pids", `${process.pid}\n`);

const handlers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "scripted", version: "1" },
  }),
  "tools/list": () => kit.tools("t"),
  "tools/call": ({ name }) => kit.text(`called ${name}`),
  ...(await new Function(`return ${process.argv[2]}`)()(kit)),
};

readline.createInterface({ input: process.stdin }).on("line", async (line) => {
  const message = JSON.parse(line);
  const result = await handlers[message.method ?? "answer"]?.(message.params ?? {}, message);
  if (result !== undefined && message.method) kit.send({ id: message.id, result });
});
