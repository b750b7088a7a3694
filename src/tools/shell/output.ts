import { concatBytes } from "../../core/bytes.ts";
import type { Secrets } from "../../core/secrets.ts";
import { decodeText, encodeText, headBytes } from "../../core/text.ts";

/** Leaves room in 100 KB for the status line and the notice of a cut. */
const MAX_SHOWN_BYTES = 99_000;
const HALF = MAX_SHOWN_BYTES / 2;
/** Read beyond each cut and then dropped, so that a secret which lies across the cut is still recognised. */
const MARGIN = 4096;

/** The start and the end of what a command printed, in constant memory. */
export class Output {
  size = 0;
  readonly #head = new Uint8Array(HALF + MARGIN);
  #tail: Uint8Array[] = [];
  #tailSize = 0;

  add(chunk: Uint8Array): void {
    const room = Math.max(0, this.#head.length - this.size);
    if (room > 0) this.#head.set(chunk.subarray(0, room), this.size);
    this.size += chunk.length;
    if (chunk.length <= room) return;
    this.#tail.push(chunk.subarray(room));
    this.#tailSize += chunk.length - room;
    if (this.#tailSize < 16 * HALF) return;
    this.#tailSize = HALF + MARGIN;
    this.#tail = [concatBytes(this.#tail).slice(-this.#tailSize)];
  }

  text(secrets: Secrets): string {
    const head = this.#head.subarray(0, this.size);
    const masked = (parts: Uint8Array[]): string => secrets.redact(decodeText(concatBytes(parts)));
    if (head.length + this.#tailSize < this.size) {
      return this.#join(masked([head]).slice(0, -MARGIN), masked(this.#tail).slice(MARGIN));
    }
    const whole = masked([head, ...this.#tail]);
    return headBytes(whole, MAX_SHOWN_BYTES).length === whole.length ? whole : this.#join(whole, whole);
  }

  #join(start: string, end: string): string {
    const notice = `[truncated: the output had ${this.size} bytes, and its middle is left out]`;
    return `${headBytes(start, HALF)}\n${notice}\n${tailBytes(end, HALF)}`;
  }
}

function tailBytes(text: string, limit: number): string {
  const bytes = encodeText(text.slice(-limit)).subarray(-limit);
  return decodeText(bytes.subarray(bytes.findIndex((byte) => (byte & 0xc0) !== 0x80)));
}
