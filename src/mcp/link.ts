import type { JSONRPCMessage, RequestId, Transport } from "@modelcontextprotocol/client";
import { MAX_REPLY_BYTES, MIB } from "../core/limits.ts";

/** The way to one server: its process, or its address. */
export interface Link {
  /** The command or the URL, for messages. */
  readonly place: string;
  /** One for each attempt to connect. They all lead to the same server. */
  transport(): Transport;
  /** What the server has printed outside the protocol, as lines to put under an error. */
  lastWords(): string;
  /** Quick, whatever the server does. */
  close(): Promise<void>;
}

/** Says that the server is of no more use, and why. */
export type Lose = (reason: Error) => void;

export function messageTooLarge(): Error {
  return new Error(`a message is over the limit of ${MAX_REPLY_BYTES / MIB} MiB`);
}

/** Stands in for an answer that will never come, since the client would wait for it until the run's deadline. */
export function failedAnswer(id: RequestId, message: string): JSONRPCMessage {
  return { jsonrpc: "2.0", id, error: { code: -32603, message } };
}

/** Waits for `work` to settle, but no longer than `ms`. */
export async function briefly(work: Promise<unknown>, ms: number): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  await new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
    work.then(resolve, resolve);
  });
  clearTimeout(timer);
}
