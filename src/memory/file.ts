import { openScope } from "../core/abort.ts";
import { hasUtf16Mark } from "../core/bytes.ts";
import { codeOf, reasonOf, toAxeError } from "../core/errors.ts";
import type { FileInfo, Host, WriteOptions } from "../host/host.ts";
import { acquireLock, STALE_MS } from "../storage/lock.ts";

/** Undefined while there is no memory yet. */
export function statMemory(host: Host, file: string): FileInfo | undefined {
  const info = host.fs.stat(file);
  if (!info) return undefined;
  if (info.kind !== "file") throw new Error("it is not a regular file. Point memory.path at one");
  const start = host.fs.read(file, { offset: 0, length: 2 });
  if (hasUtf16Mark(start)) throw new Error("it is UTF-16. Save it with the encoding UTF-8");
  return info;
}

/** Every name of one file must lead to the same lock and archive. Neither ends in `.md`, as an agent's memory does. */
export function companionOf(host: Host, file: string, kind: "lock" | "archive"): string {
  return `${host.fs.stat(file) ? host.fs.realPath(file) : file}.${kind}`;
}

/** Writers hold the lock for a moment, so one that keeps it longer than a dead owner could has been suspended. */
export async function lockMemory(host: Host, file: string, signal: AbortSignal): Promise<(() => void) | undefined> {
  const lock = companionOf(host, file, "lock");
  const reason = (): Error => new Error(`another axe still holds ${lock}. Resume or end that process`);
  const scope = openScope(signal, { ms: 2 * STALE_MS, reason });
  try {
    return await acquireLock(host, lock, { signal: scope.signal });
  } catch (error) {
    throw signal.aborted && toAxeError(signal.reason).kind === "timeout" ? reason() : error;
  } finally {
    scope.close();
  }
}

/** Appends all of `bytes` or none, from the start of a line. Gives the way to take them back. */
export function appendWhole(host: Host, file: string, bytes: Uint8Array, options: WriteOptions): () => void {
  const { fs } = host;
  const size = fs.stat(file)?.size;
  function undo(): void {
    if (fs.stat(file)?.size === size) return;
    if (size !== undefined) fs.truncate(file, size);
    else fs.remove(fs.realPath(file));
  }
  try {
    if (size && fs.read(file, { offset: size - 1, length: 1 })[0] !== 0x0a) fs.append(file, "\n\n");
    fs.append(file, bytes, options);
  } catch (error) {
    undo();
    throw error;
  }
  return undo;
}

export function isDenied(error: unknown): boolean {
  return ["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "");
}

/** The cause and its fix, to end a sentence. */
export function explain(error: unknown): string {
  const code = codeOf(error);
  if (!code) return `${reasonOf(error)}.`;
  const fix = ["ENOSPC", "EDQUOT", "EFBIG"].includes(code) ? "Make room" : "Check the path and its permissions";
  return `${reasonOf(error)}. ${fix}, or set memory.path.`;
}
