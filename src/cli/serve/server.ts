import {
  fromJsonSchema,
  type JSONRPCMessage,
  type JsonSchemaType,
  type jsonSchemaValidator,
  McpServer,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type ServerContext,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { sleep } from "../../core/abort.ts";
import { AxeError, reasonOf } from "../../core/errors.ts";
import { isObject, type JsonObject, tryParseJson } from "../../core/json.ts";
import { readLines } from "../../mcp/lines.ts";
import { compileSchema } from "../../run/format.ts";
import { VERSION } from "../../version.ts";
import type { Cli } from "../cli.ts";
import type { Call, Calls } from "./calls.ts";
import type { Offer } from "./offers.ts";

/** Many clients give up on a call after a minute without progress, and one reply can take longer. */
const HEARTBEAT_MS = 15_000;

/** The package's own check words a misspelt input as "False boolean schema", which helps no model to correct it. */
const validator: jsonSchemaValidator = {
  getValidator<T>(schema: JsonSchemaType) {
    const findProblem = compileSchema(schema as JsonObject, "the tool's input");
    return (input) => {
      const errorMessage = findProblem(input);
      return errorMessage
        ? { valid: false, data: undefined, errorMessage }
        : { valid: true, data: input as T, errorMessage: undefined };
    };
  },
};

/** Speaks MCP, in whichever revision the client opens with, until stdin ends. */
export async function answerRequests(cli: Cli, offers: readonly Offer[], calls: Calls): Promise<void> {
  const transport: Transport = {
    start: async () => {},
    send: async (message) => cli.printJson(message),
    close: async () => transport.onclose?.(),
  };
  serveStdio(() => createServer(offers, calls), { transport });
  await readLines(cli.terminal.stdin.read(), (line) => {
    const message = line ? parse(cli, line) : undefined;
    if (message) transport.onmessage?.(message);
  }).catch((error: unknown) => {
    throw new AxeError("usage", `cannot read the client's messages on stdin: ${reasonOf(error)}.`);
  });
  // Requests that came with the end of the input, and that need no run, still get their answers.
  await sleep(0, cli.signal);
}

/** Answers a line that is no message with an error. */
function parse(cli: Cli, line: string): JSONRPCMessage | undefined {
  const value = tryParseJson(line);
  try {
    return parseJSONRPCMessage(value);
  } catch {
    const error =
      value === undefined
        ? { code: ProtocolErrorCode.ParseError, message: "The line is not JSON." }
        : { code: ProtocolErrorCode.InvalidRequest, message: "The line is not one JSON-RPC 2.0 message." };
    const isRequest = isObject(value) && "method" in value && ["string", "number"].includes(typeof value.id);
    // MCP has no null id: the official client would throw the answer away.
    cli.printJson({ jsonrpc: "2.0", ...(isRequest && { id: value.id }), error });
    return undefined;
  }
}

function createServer(offers: readonly Offer[], calls: Calls): McpServer {
  const capabilities = { tools: { listChanged: false } };
  const server = new McpServer({ name: "axe", version: VERSION }, { capabilities, logger: {} });
  for (const { agent, name, description, parameters } of offers) {
    const inputSchema = fromJsonSchema<Call["input"]>(parameters as JsonSchemaType, validator);
    server.registerTool(name, { title: agent.spec.name, description, inputSchema }, (input, context) => {
      const report = reporterFor(context);
      const heartbeat = setInterval(() => report(`[${agent.spec.name}] still working`), HEARTBEAT_MS);
      return calls.run(agent, { input, signal: context.mcpReq.signal, report }).finally(() => clearInterval(heartbeat));
    });
  }
  return server;
}

/** Progress goes only to a client that asked for it, and not after it has cancelled. */
function reporterFor({ mcpReq }: ServerContext): Call["report"] {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined || mcpReq.signal.aborted) return;
    progress += 1;
    mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, message } }).catch(() => {});
  };
}
