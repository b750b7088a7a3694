// The official server package, speaking only the stateless revision. As a program it serves stdio.
import { fileURLToPath } from "node:url";
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export const STATELESS_SERVER = fileURLToPath(import.meta.url);

export function createServer() {
  const server = new McpServer({ name: "stateless", version: "1" });
  const inputSchema = fromJsonSchema({ type: "object", properties: { word: { type: "string" } } });
  server.registerTool("shout", { inputSchema }, ({ word }) => ({
    content: [{ type: "text", text: word.toUpperCase() }],
  }));
  return server;
}

if (process.argv[1] === STATELESS_SERVER) serveStdio(createServer, { legacy: "reject" });
