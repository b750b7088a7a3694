import { concatBytes } from "../core/bytes.ts";
import type { ByteStream } from "../host/host.ts";

const LF = 0x0a;

export interface Line {
  /** From 1. */
  readonly number: number;
  /** With its line end, if it has one. */
  readonly bytes: Uint8Array;
  /** How many bytes come before it. */
  readonly offset: number;
  /** False only for a last line. */
  readonly isEnded: boolean;
}

/** Splits a stream of any length, and holds one line of it at a time. */
export async function* linesOf(
  stream: ByteStream,
  limit: { readonly bytes: number; error(lineNumber: number): Error },
): AsyncGenerator<Line> {
  let pieces: Uint8Array[] = [];
  let [number, offset, length] = [1, 0, 0];
  for await (const chunk of stream) {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(LF, from) + 1;
      const piece = chunk.subarray(from, end || chunk.length);
      pieces.push(piece);
      from += piece.length;
      length += piece.length;
      if (length > limit.bytes) throw limit.error(number);
      if (end === 0) continue;
      const bytes = concatBytes(pieces);
      pieces = [];
      yield { number: number++, bytes, offset, isEnded: true };
      offset += length;
      length = 0;
    }
  }
  if (length > 0) yield { number, bytes: concatBytes(pieces), offset, isEnded: false };
}
