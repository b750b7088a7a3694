import { sleep } from "../core/abort.ts";
import { codeOf } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { newClaim, ownerState } from "./lock-owner.ts";

const HEARTBEAT_MS = 2000;
/** An owner that cannot be looked up, as in another container, is taken for dead after this long without a beat. */
export const STALE_MS = 20_000;
const LONGEST_PAUSE_MS = 200;

/**
 * Takes a lock between processes, or between callers in one, and gives the function that releases it.
 * With `wait: false` it gives undefined while someone else holds it.
 *
 * `path` is the lock's own name, such as `FILE.lock`: a folder that exists only while it is in use. A contender puts a
 * uniquely named claim in it and then lists it. Of any two, at least one sees the other and withdraws.
 */
export async function acquireLock(
  host: Host,
  path: string,
  { signal, wait = true }: { signal: AbortSignal; wait?: boolean },
): Promise<(() => void) | undefined> {
  for (let pause = 2; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    if (signal.aborted) throw signal.reason;
    const claim = host.path.join(path, newClaim(host));
    const outcome = contendUnlessBusy(host, path, claim);
    if (outcome === "won") return hold(host, path, claim);
    if (outcome === "taken" && !wait) return undefined;
    await sleep(pause * Math.random(), signal);
  }
}

type Outcome = "won" | "taken" | "collided";

/** Windows keeps others out of a folder while someone tries to remove it. */
function contendUnlessBusy(host: Host, folder: string, claim: string): Outcome {
  try {
    return contend(host, folder, claim);
  } catch (error) {
    if (host.platform === "win32" && codeOf(error) === "EBUSY") return "collided";
    throw error;
  }
}

function contend(host: Host, folder: string, claim: string): Outcome {
  let earlier: string[];
  try {
    host.fs.makeFolder(folder);
    earlier = host.fs.list(folder).map(({ name }) => name);
    if (earlier.some((name) => ownerState(host, name) === "alive")) return "taken";
    host.fs.write(claim, "", { exclusive: true });
  } catch (error) {
    if (wasJustRemoved(host, folder, error)) return "collided";
    withdraw(host, folder, claim);
    if (codeOf(error) !== "EEXIST" || !host.fs.lstat(folder)) throw error;
    throw new Error(`the lock needs the name ${folder}, which a file has. Move or remove that file`);
  }
  let rivals: string[] | undefined;
  try {
    rivals = liveRivals(host, folder, claim);
  } finally {
    if (rivals?.length !== 0) withdraw(host, folder, claim);
  }
  if (rivals.length === 0) return "won";
  return rivals.some((name) => earlier.includes(name)) ? "taken" : "collided";
}

/** A holder that leaves can take the folder away between any two steps of a contender. */
function wasJustRemoved(host: Host, folder: string, error: unknown): boolean {
  if (codeOf(error) !== "ENOENT" && codeOf(error) !== "EEXIST") return false;
  return (
    host.fs.stat(host.path.dirname(folder)) !== undefined && (host.fs.lstat(folder)?.kind ?? "folder") === "folder"
  );
}

/** Removes the claims of the dead on the way. No name is ever used twice, so that cannot remove a newcomer's. */
function liveRivals(host: Host, folder: string, claim: string): string[] {
  // The disk's own clock, since machines that share it may disagree.
  const now = host.fs.stat(claim)?.modifiedMs ?? host.now();
  const rivals: string[] = [];
  for (const { name } of host.fs.list(folder)) {
    const file = host.path.join(folder, name);
    const state = file === claim ? undefined : ownerState(host, name);
    if (!state) continue;
    const isBeating = Math.abs(now - (host.fs.stat(file)?.modifiedMs ?? 0)) < STALE_MS;
    if (state === "alive" || (state === "unknown" && isBeating)) rivals.push(name);
    else host.fs.remove(file);
  }
  return rivals;
}

function hold(host: Host, folder: string, claim: string): () => void {
  let size = 0;
  let timer = setTimeout(function beat(): void {
    // Resizing renews the time without needing disk space, and never brings back a claim that was removed.
    size = 1 - size;
    quietly(() => host.fs.truncate(claim, size));
    timer = setTimeout(beat, HEARTBEAT_MS);
  }, HEARTBEAT_MS);
  return () => {
    clearTimeout(timer);
    withdraw(host, folder, claim);
  };
}

function withdraw(host: Host, folder: string, claim: string): void {
  quietly(() => host.fs.remove(claim));
  quietly(() => host.fs.removeEmptyFolder(folder));
}

function quietly(step: () => void): void {
  try {
    step();
  } catch {
    // The folder is in use again, or the next contender will clear what is left.
  }
}
