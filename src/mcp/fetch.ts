import type { FetchLike } from "@modelcontextprotocol/client";
import { MAX_REPLY_BYTES } from "../core/limits.ts";
import type { ByteStream, Host } from "../host/host.ts";
import { proxyFor } from "../net/proxy.ts";
import { VERSION } from "../version.ts";
import { type Lose, messageTooLarge } from "./link.ts";

const STATUSES_WITHOUT_BODY = [204, 205, 304];
const LINE_FEED = 10;

/**
 * As much of `fetch` as the official transports use. It follows no redirect: they do that themselves, and only
 * within the server's origin.
 */
export function fetchThrough(host: Host, lose: Lose): FetchLike {
  return async (input, init = {}) => {
    const url = String(input);
    const given = Object.fromEntries(new Headers(init.headers));
    const { status, headers, body } = await host.net.request({
      url,
      method: init.method ?? "GET",
      headers: { "user-agent": `axe/${VERSION}`, ...given, "accept-encoding": "identity" },
      body: typeof init.body === "string" ? init.body : undefined,
      signal: init.signal ?? new AbortController().signal,
      proxy: await proxyFor(url, host.env),
    });
    const stream = toWebStream(limited(body, /^text\/event-stream/i.test(headers["content-type"] ?? ""), lose));
    const present = Object.entries(headers).filter((pair): pair is [string, string] => pair[1] !== undefined);
    return new Response(STATUSES_WITHOUT_BODY.includes(status) ? null : stream, { status, headers: present });
  };
}

async function* limited(body: ByteStream, isEventStream: boolean, lose: Lose): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return lose(messageTooLarge());
    // One stream may carry all of a run's messages, and the limit is for each.
    if (isEventStream && endsWithBlankLine(chunk)) size = 0;
    yield chunk;
  }
}

function endsWithBlankLine(chunk: Uint8Array): boolean {
  return chunk.at(-1) === LINE_FEED && (chunk.at(-2) === LINE_FEED || chunk.at(-3) === LINE_FEED);
}

function toWebStream(chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void chunks.return(undefined).catch(() => {}),
  });
}
