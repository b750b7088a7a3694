import { concatBytes } from "../core/bytes.ts";
import { AxeError, reasonOf } from "../core/errors.ts";
import type { Warn } from "../core/events.ts";
import type { Host } from "../host/host.ts";
import { acquireLock } from "../storage/lock.ts";
import { Finished } from "./finished.ts";
import type { Item } from "./items.ts";
import type { ResultLine } from "./result-line.ts";
import { isInShard, type Shard } from "./shard.ts";
import { storedLines } from "./stored-lines.ts";

const LINES_PER_COPY = 128;

export interface OutputFile {
  readonly name: string;
  /** The items that the file lacks. Call it before `append`. */
  missingOf(items: AsyncIterable<Item>): AsyncIterable<Item>;
  /** Adds all of the line or, throwing, none of it. */
  append(line: string): void;
  close(): void;
}

interface Resuming {
  readonly signal: AbortSignal;
  readonly shard: Shard;
  readonly retriesFailed: boolean;
  readonly warn: Warn;
  /** Hears of each result that stays in the file. */
  found(result: ResultLine): void;
}

/** Takes the file for this process alone, and learns what it holds. */
export async function openOutputFile(host: Host, file: string, resuming: Resuming): Promise<OutputFile> {
  const { fs } = host;
  let release: (() => void) | undefined;
  try {
    if ((fs.stat(file)?.kind ?? "file") !== "file") throw new Error("it is not a regular file");
    fs.makeFolder(host.path.dirname(file));
    fs.append(file, "");
    release = await acquireLock(host, `${fs.realPath(file)}.lock`, { signal: resuming.signal, wait: false });
    if (!release) {
      throw new AxeError("storage", `another axe map is writing to ${file}. Wait for it, or name another --output.`);
    }
    const missingOf = await resume(host, file, resuming);
    return { name: file, missingOf, append: appender(host, file), close: release };
  } catch (error) {
    release?.();
    throw unwritable(file, error);
  }
}

function unwritable(file: string, error: unknown): AxeError {
  if (error instanceof AxeError) return error;
  return new AxeError("storage", `cannot write to ${file}: ${reasonOf(error)}. Mend that, or name another --output.`);
}

async function resume(host: Host, file: string, resuming: Resuming): Promise<OutputFile["missingOf"]> {
  const { signal, shard } = resuming;
  const finished = new Finished(file, shard);
  let hasRetries = false;
  for await (const { result, number, offset, isEnded } of storedLines(host, file, signal)) {
    if (!result) {
      host.fs.truncate(file, offset);
      resuming.warn(`line ${number} of ${file} was cut short, so it is dropped and its item runs again.`);
      break;
    }
    if (!isInShard(result.index, shard)) {
      const cause = `line ${number} of ${file} belongs to another shard`;
      throw new AxeError("usage", `${cause}. Give each shard an --output of its own, and keep its --shard the same.`);
    }
    if (result.error && resuming.retriesFailed) {
      hasRetries = true;
      finished.expect(result.index);
    } else if (finished.add(result.index, result.input_hash)) resuming.found(result);
    if (!isEnded) host.fs.append(file, "\n");
  }
  // The failures stay until the input has matched, so that the wrong input takes nothing from the file.
  return async function* (items) {
    for await (const item of finished.skipIn(items)) {
      if (hasRetries) await dropFailures(host, host.fs.realPath(file), signal);
      hasRetries = false;
      yield item;
    }
  };
}

/** Through a copy, so that a kill leaves the old file or the new. */
async function dropFailures(host: Host, file: string, signal: AbortSignal): Promise<void> {
  const { fs } = host;
  const draft = `${file}.axe-tmp`;
  const kept: Uint8Array[] = [];
  try {
    fs.remove(draft);
    fs.write(draft, "", { mode: 0o600, exclusive: true });
    for await (const { result, bytes } of storedLines(host, file, signal)) {
      if (!result?.error) kept.push(bytes);
      if (kept.length >= LINES_PER_COPY) fs.append(draft, concatBytes(kept.splice(0)));
    }
    fs.append(draft, concatBytes(kept), { durable: true });
    fs.chmod(draft, fs.stat(file)?.mode ?? 0o600);
    fs.rename(draft, file);
  } catch (error) {
    throw unwritable(file, error);
  } finally {
    fs.remove(draft);
  }
}

function appender({ fs }: Host, file: string): (line: string) => void {
  return (line) => {
    const size = fs.stat(file)?.size ?? 0;
    try {
      fs.append(file, `${line}\n`);
    } catch (error) {
      if ((fs.stat(file)?.size ?? 0) > size) fs.truncate(file, size);
      throw error;
    }
  };
}
