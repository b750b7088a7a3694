import { concatBytes } from "../../core/bytes.ts";
import { isObject } from "../../core/json.ts";
import { MAX_REPLY_BYTES } from "../../core/limits.ts";
import { decodeText } from "../../core/text.ts";
import { Fault } from "../fault.ts";
import { parseShallowJson } from "../shallow-json.ts";
import type { Framing } from "../wire.ts";
import { crc32 } from "./crc32.ts";

/** The frame's length, its headers' length, and a checksum of those two. */
const PRELUDE_BYTES = 12;
const CHECKSUM_BYTES = 4;
const BYTES_TYPE = 6;
const STRING_TYPE = 7;
/** The size of a header's value, by its type. Bytes and strings state their own. */
const VALUE_BYTES = [0, 0, 1, 2, 4, 8, 2, 2, 8, 16];

/** AWS's binary event stream. An event becomes `{"<its type>": payload}`, and an exception `{"error": ...}`. */
export const splitEventStream: Framing = (onEvent) => {
  let chunks: Uint8Array[] = [];
  let size = 0;
  let needed = PRELUDE_BYTES;
  return {
    push(bytes) {
      chunks.push(bytes);
      size += bytes.length;
      if (size < needed) return;
      let rest = concatBytes(chunks);
      for (needed = frameLength(rest); rest.length >= needed; needed = frameLength(rest)) {
        onEvent(readFrame(rest.subarray(0, needed)));
        rest = rest.subarray(needed);
      }
      chunks = rest.length > 0 ? [rest] : [];
      size = rest.length;
    },
    end() {
      if (size > 0) throw new Fault({ type: "cut" });
    },
  };
};

/** How many bytes must arrive before there is more to read. */
function frameLength(bytes: Uint8Array): number {
  if (bytes.length < PRELUDE_BYTES) return PRELUDE_BYTES;
  const view = viewOf(bytes);
  const length = view.getUint32(0);
  const isSound = view.getUint32(8) === crc32(bytes.subarray(0, 8));
  if (!isSound || length < PRELUDE_BYTES + view.getUint32(4) + CHECKSUM_BYTES) throw damaged();
  if (length > MAX_REPLY_BYTES) throw new Fault({ type: "too_large" });
  return length;
}

function readFrame(frame: Uint8Array): string {
  const view = viewOf(frame);
  const end = frame.length - CHECKSUM_BYTES;
  if (view.getUint32(end) !== crc32(frame.subarray(0, end))) throw damaged();
  const headersEnd = PRELUDE_BYTES + view.getUint32(4);
  const headers = readHeaders(frame.subarray(PRELUDE_BYTES, headersEnd));
  const payload = decodeText(frame.subarray(headersEnd, end));
  if (headers.get(":message-type") === "event")
    return `{${JSON.stringify(headers.get(":event-type") ?? "")}:${payload || "{}"}}`;
  const details = parseShallowJson(payload);
  const type = headers.get(":exception-type") ?? headers.get(":error-code");
  return JSON.stringify({ error: { message: headers.get(":error-message"), ...(isObject(details) && details), type } });
}

/** Only the headers that hold text. */
function readHeaders(bytes: Uint8Array): Map<string, string> {
  const headers = new Map<string, string>();
  for (let at = 0; at < bytes.length; ) {
    const nameEnd = at + 1 + (bytes[at] ?? 0);
    const type = bytes[nameEnd] ?? -1;
    const fixedEnd = nameEnd + 1 + (VALUE_BYTES[type] ?? Infinity);
    const stated =
      type === BYTES_TYPE || type === STRING_TYPE ? 256 * (bytes[nameEnd + 1] ?? 0) + (bytes[nameEnd + 2] ?? 0) : 0;
    const end = fixedEnd + stated;
    if (end > bytes.length) throw damaged();
    if (type === STRING_TYPE)
      headers.set(decodeText(bytes.subarray(at + 1, nameEnd)), decodeText(bytes.subarray(fixedEnd, end)));
    at = end;
  }
  return headers;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function damaged(): Fault {
  return new Fault({ type: "unreadable", text: "a damaged event frame" });
}
