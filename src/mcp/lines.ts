import { MAX_REPLY_BYTES } from "../core/limits.ts";
import type { ByteStream } from "../host/host.ts";
import { splitLines } from "../providers/framing/lines.ts";
import { messageTooLarge } from "./link.ts";

/** Reads MCP's stdio framing, one message a line, until the stream ends. Throws at a line that is over the limit. */
export async function readLines(stream: ByteStream, onLine: (line: string) => void): Promise<void> {
  let unfinishedBytes = 0;
  const lines = splitLines((line) => {
    unfinishedBytes = 0;
    onLine(line);
  });
  for await (const chunk of stream) {
    unfinishedBytes += chunk.length;
    lines.push(chunk);
    if (unfinishedBytes > MAX_REPLY_BYTES) throw messageTooLarge();
  }
  lines.end();
}
