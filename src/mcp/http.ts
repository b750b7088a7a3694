import {
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Runtime } from "../core/run.ts";
import { fetchThrough } from "./fetch.ts";
import { briefly, failedAnswer, type Link, type Lose } from "./link.ts";
import type { Endpoint } from "./plan.ts";

/** How long the end of a run waits to tell a server that it is over. */
const GRACE_MS = 800;

/** Reaches a server over either of the official HTTP transports. */
export function openHttpLink({ host }: Runtime, { transport: kind, url, headers }: Endpoint, lose: Lose): Link {
  const options = { fetch: fetchThrough(host, lose), requestInit: { headers }, redirectPolicy: "same-origin" } as const;
  const opened: Transport[] = [];
  let lastNotification: Promise<unknown> | undefined;

  function open(): Transport {
    if (kind === "streamable-http") return new StreamableHTTPClientTransport(url, options);
    const transport = new SSEClientTransport(url, options);
    // The session is the stream. The transport would open a new one, in which no answer could arrive.
    transport.onerror = (error) => void (error instanceof SseError && lose(error));
    return transport;
  }

  async function sayGoodbye(): Promise<void> {
    // A cancellation is a few promises away from being sent.
    await new Promise((resolve) => setTimeout(resolve, 0));
    await lastNotification?.catch(() => {});
    const current = opened.at(-1);
    if (current instanceof StreamableHTTPClientTransport) await current.terminateSession();
  }

  return {
    place: url.origin + url.pathname,
    transport() {
      const transport = open();
      const send = transport.send.bind(transport);
      transport.send = (message, sendOptions) => {
        if (!("method" in message)) return send(message, sendOptions);
        if (!("id" in message)) {
          const sending = send(message, sendOptions);
          lastNotification = sending;
          return sending;
        }
        // The client drops this if the real answer came first.
        const unanswered = failedAnswer(message.id, "it closed the connection before it answered");
        return send(message, { ...sendOptions, onRequestStreamEnd: () => transport.onmessage?.(unanswered) });
      };
      opened.push(transport);
      return transport;
    },
    lastWords: () => "",
    async close() {
      await briefly(sayGoodbye(), GRACE_MS);
      await Promise.all(opened.map((transport) => transport.close()));
    },
  };
}
