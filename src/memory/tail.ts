import { MAX_INPUT_BYTES, MIB } from "../core/limits.ts";
import type { Host } from "../host/host.ts";
import { statMemory } from "./file.ts";
import { entryStarts, toText } from "./format.ts";

const FIRST_WINDOW_BYTES = 32 * 1024;
/** Past both of these the count is an estimate, so that a high `max_entries` costs no more than a low one. */
const COUNTED_ENTRIES = 1000;
const COUNTED_BYTES = 256 * 1024;

export interface Tail {
  /** The last `lastN` entries, or with 0 the whole file. */
  readonly text: string;
  /** Whether the file holds `maxEntries` entries or more. */
  readonly isFull: boolean;
}

/** Reads from the end, in a window that grows until it holds enough. It takes no lock, so a read-only disk is fine. */
export function readTail(host: Host, file: string, lastN: number, maxEntries: number): Tail {
  for (let window = lastN ? FIRST_WINDOW_BYTES : Infinity; ; ) {
    const size = statMemory(host, file)?.size ?? 0;
    if (size === 0) return { text: "", isFull: false };
    if (!lastN && size > MAX_INPUT_BYTES) throw tooLarge();
    const length = Math.min(size, window, MAX_INPUT_BYTES);
    const bytes = host.fs.read(file, { offset: size - length, length });
    // A gc put a shorter file in its place, where the offset means something else.
    if ((host.fs.stat(file)?.size ?? 0) < size) continue;

    const isWhole = length === size;
    const isExact = size <= COUNTED_BYTES || !lastN;
    const wanted = Math.max(lastN, isExact ? maxEntries : Math.min(maxEntries, COUNTED_ENTRIES));
    const starts = entryStarts(bytes, wanted, isWhole);
    if (starts.length < wanted && !isWhole && length < MAX_INPUT_BYTES) {
      window *= 4;
      continue;
    }
    if (starts.length < lastN && !isWhole) throw tooLarge();
    const count = starts.length < wanted || isExact ? starts.length : (wanted * size) / (length - (starts[0] ?? 0));
    const from = lastN ? (starts.at(-lastN) ?? starts[0] ?? length) : 0;
    return { text: toText(bytes.subarray(from)), isFull: maxEntries > 0 && count >= maxEntries };
  }
}

function tooLarge(): Error {
  return new Error(`it would add over ${MAX_INPUT_BYTES / MIB} MiB to the prompt. Set a small memory.last_n`);
}
