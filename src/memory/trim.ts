import { concatBytes } from "../core/bytes.ts";
import { AxeError } from "../core/errors.ts";
import { decodeText } from "../core/text.ts";
import type { Host } from "../host/host.ts";
import { replaceFile } from "../storage/replace-file.ts";
import { appendWhole, companionOf, explain, lockMemory, statMemory } from "./file.ts";
import { entryStarts } from "./format.ts";

/** A whole memory file at one moment. */
export interface Snapshot {
  readonly file: string;
  readonly bytes: Uint8Array;
  readonly starts: readonly number[];
}

export interface Trimmed {
  readonly moved: number;
  readonly kept: number;
  readonly archive: string;
}

export function takeSnapshot(host: Host, file: string): Snapshot {
  try {
    const bytes = statMemory(host, file) ? host.fs.read(file) : new Uint8Array();
    return { file, bytes, starts: entryStarts(bytes) };
  } catch (error) {
    throw new AxeError("storage", `cannot read the memory in ${file}: ${explain(error)}`);
  }
}

/** Moves all but the newest `keep` entries of `seen` to the archive. What was written or edited since then stays. */
export async function trim(host: Host, seen: Snapshot, keep: number, signal: AbortSignal): Promise<Trimmed> {
  const old = new Set(seen.starts.slice(0, -keep).map((_, index) => entryOf(seen, index)));
  const archive = companionOf(host, seen.file, "archive");
  let release: (() => void) | undefined;
  try {
    release = await lockMemory(host, seen.file, signal);
    const current = takeSnapshot(host, seen.file);
    const most = Math.min(seen.starts.length, current.starts.length) - keep;
    let moved = 0;
    while (moved < most && old.has(entryOf(current, moved))) moved++;
    if (moved > 0) moveOldest(host, current, moved, archive);
    return { moved, kept: current.starts.length - moved, archive };
  } catch (error) {
    if (error instanceof AxeError) throw error;
    throw new AxeError("storage", `nothing was moved from ${seen.file} to ${archive}: ${explain(error)}`);
  } finally {
    release?.();
  }
}

function entryOf({ bytes, starts }: Snapshot, index: number): string {
  return decodeText(bytes.subarray(starts[index], starts[index + 1]));
}

/** The archive is on the disk first, so a kill leaves an entry in both files rather than in neither. */
function moveOldest(host: Host, { file, bytes, starts }: Snapshot, count: number, archive: string): void {
  const [from, to] = [starts[0], starts[count]];
  // Replacing the file would get past its being read-only.
  host.fs.append(file, "");
  const undo = appendWhole(host, archive, bytes.subarray(from, to), { mode: host.fs.stat(file)?.mode, durable: true });
  try {
    replaceFile(host, file, concatBytes([bytes.subarray(0, from), bytes.subarray(to)]));
  } catch (error) {
    undo();
    throw error;
  }
}
