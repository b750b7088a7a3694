import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { concatBytes } from "../core/bytes.ts";
import { codeOf, reasonOf } from "../core/errors.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import type { Runtime } from "../core/run.ts";
import { abbreviate, decodeText } from "../core/text.ts";
import type { Child, Command } from "../host/host.ts";
import { readLines } from "./lines.ts";
import { briefly, failedAnswer, type Link, type Lose } from "./link.ts";
import { fixForMissing } from "./plan.ts";

/** How long a server has to leave once its stdin is closed, and again after SIGTERM. */
const GRACE_MS = 400;
/** In a row. A banner or a log line is passed over, but a program that prints nothing else is no server. */
const MAX_NOISE_LINES = 10_000;
/** More is kept than shown, so that a secret is masked before the cut. */
const STDERR_KEPT_BYTES = 16_384;
const STDERR_SHOWN_CHARACTERS = 2000;

/** Starts a server, and speaks to it over its stdin and stdout. */
export function openStdioLink({ host, secrets }: Runtime, command: Command, lose: Lose): Link {
  let current: Transport | undefined;
  let stderr: Uint8Array = new Uint8Array();
  let noise = "";
  let noiseLines = 0;

  const started = host.processes.spawn(command, { input: true }).catch((error) => cannotStart(command, error));
  started.then(watch).catch(lose);

  async function watch(child: Child): Promise<void> {
    const stdoutEnded = readLines(child.stdout, receive);
    const drained = Promise.all([stdoutEnded, keepStderr(child)]);
    await Promise.race([child.exited, stdoutEnded, drained]);
    // An exit and the end of the output come in either order, or one without the other.
    await briefly(Promise.all([child.exited, drained]), GRACE_MS);
    const status = await Promise.race([child.exited, undefined]);
    throw new Error(status ? `it exited with code ${status.code}` : "it closed its stdout");
  }

  async function keepStderr(child: Child): Promise<void> {
    for await (const chunk of child.stderr) stderr = concatBytes([stderr, chunk]).subarray(-STDERR_KEPT_BYTES);
  }

  function receive(line: string): void {
    const messages = messagesIn(line);
    noiseLines = messages.length > 0 ? 0 : noiseLines + 1;
    if (messages.length === 0 && line) noise = line;
    if (noiseLines > MAX_NOISE_LINES) throw new Error("it floods its stdout with text that is not MCP");
    for (const message of messages) current?.onmessage?.(message);
  }

  return {
    place: command.program,
    transport() {
      const transport: Transport = {
        start: async () => {},
        // A write fails when the server has died, and its exit says more about that.
        send: async (message) => (await started).write(`${JSON.stringify(message)}\n`).catch(() => {}),
        close: async () => transport.onclose?.(),
      };
      current = transport;
      return transport;
    },
    lastWords() {
      const tail = secrets.redact(decodeText(stderr)).trim().slice(-STDERR_SHOWN_CHARACTERS);
      const printed = noise && `\nIts stdout had text that is not MCP: ${abbreviate(secrets.redact(noise), 200)}`;
      return printed + (tail && `\nIts stderr ended with:\n${tail.replace(/^/gm, "  ")}`);
    },
    close: () => started.then(stop, () => {}),
  };
}

/** One revision of MCP allows a batch on a line. */
function messagesIn(line: string): JSONRPCMessage[] {
  const values = /^[[{]/.test(line) ? [tryParseJson(line)].flat() : [];
  return values.flatMap((value) => {
    if (!isObject(value) || value.jsonrpc !== "2.0") return [];
    try {
      return [parseJSONRPCMessage(value)];
    } catch {
      const isAnswer = typeof value.id === "number" && !("method" in value);
      return isAnswer ? [failedAnswer(Number(value.id), "its answer is not valid JSON-RPC")] : [];
    }
  });
}

function cannotStart({ program }: Command, error: unknown): never {
  if (codeOf(error) === "ENOENT") throw new Error(`the program was not found. ${fixForMissing(program)}`);
  const fix = codeOf(error) === "EACCES" ? ". Make the file executable, or correct the command" : "";
  throw new Error(reasonOf(error) + fix);
}

async function stop(child: Child): Promise<void> {
  child.closeInput();
  await briefly(child.exited, GRACE_MS);
  child.kill("SIGTERM");
  await briefly(child.exited, GRACE_MS);
  child.kill("SIGKILL");
}
