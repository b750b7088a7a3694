import { readUpTo } from "../core/bytes.ts";
import { AxeError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { MAX_REPLY_BYTES } from "../core/limits.ts";
import { decodeText } from "../core/text.ts";
import type { ByteStream, HttpResponse } from "../host/host.ts";
import type { Draft } from "./draft.ts";
import type { Connection } from "./exchange.ts";
import { Fault } from "./fault.ts";
import { parseShallowJson } from "./shallow-json.ts";
import type { Framing, Reader } from "./wire.ts";

const MAX_ERROR_BYTES = 64 * 1024;

/** Reads a response into the draft, or throws a `Fault`. */
export async function receive(
  response: HttpResponse,
  { wire, runtime }: Connection,
  askedToStream: boolean,
  draft: Draft,
): Promise<void> {
  const { status, headers, body } = response;
  if (status < 200 || status > 299) {
    // The status tells enough even if the body never arrives.
    const text = await readUpTo(body, MAX_ERROR_BYTES).then(
      ({ bytes }) => decodeText(bytes),
      () => "",
    );
    throw new Fault({ type: "status", response, text });
  }
  draft.cacheStatus = headers["x-openrouter-cache-status"];
  // LiteLLM sends 0 when it does not know, as for every stream.
  draft.setCost(Number(headers["x-litellm-response-cost"]) || undefined);

  const reader = wire.read(draft, runtime.host.codec);
  // Some servers stream when they were not asked to, and some ignore the request to.
  const type = headers["content-type"] ?? "";
  const isStream = /event-?stream|ndjson/i.test(type) || (askedToStream && !/json|html/i.test(type));
  try {
    if (isStream) await readStream(body, await wire.framing(), reader, draft);
    else await readWhole(body, reader, draft);
    guarded("", () => reader.finish?.());
  } finally {
    // What is shown before a fault must not depend on how the network split the stream.
    draft.showText();
  }
}

async function readWhole(body: ByteStream, reader: Reader, draft: Draft): Promise<void> {
  const { bytes, overflowed } = await readUpTo(body, MAX_REPLY_BYTES).catch((error: unknown) => {
    throw asCut(error);
  });
  if (overflowed) throw new Fault({ type: "too_large" });
  const text = decodeText(bytes);
  take(text, reader.whole, draft);
  if (!draft.isComplete) throw new Fault({ type: "unreadable", text });
}

async function readStream(body: ByteStream, framing: Framing, reader: Reader, draft: Draft): Promise<void> {
  const events = framing((data) => {
    if (data === "[DONE]") reader.done?.();
    else if (data) take(data, reader.event, draft);
  });
  let size = 0;
  try {
    for await (const chunk of body) {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) throw new Fault({ type: "too_large" });
      events.push(chunk);
      draft.showText();
    }
    events.end();
  } catch (error) {
    if (error instanceof AxeError) throw error;
    // Nothing that follows the last event can spoil a reply.
    if (!draft.hasEnded || !draft.isComplete) throw asCut(error);
  }
  if (!draft.isComplete) throw new Fault({ type: "cut" });
}

function take(text: string, read: (value: never) => void, draft: Draft): void {
  const value = parseShallowJson(text);
  if (!isObject(value)) throw new Fault({ type: "unreadable", text });
  if (value.error) throw new Fault({ type: "reported", error: value.error });
  // OpenCode adds this to every wire, after a stream's last event.
  if (value.cost !== undefined) draft.setCost(value.cost);
  guarded(text, () => read(value as never));
}

function guarded(text: string, read: () => void): void {
  try {
    read();
  } catch (error) {
    throw error instanceof TypeError ? new Fault({ type: "unreadable", text }) : error;
  }
}

function asCut(error: unknown): unknown {
  return error instanceof Fault ? error : new Fault({ type: "cut" });
}
