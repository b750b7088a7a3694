import { untilAborted } from "../../core/abort.ts";
import { AxeError, reasonOf } from "../../core/errors.ts";
import { MIB } from "../../core/limits.ts";
import type { ByteStream } from "../../host/host.ts";
import type { Cli } from "../cli.ts";

/** A pipe has no size, so the progress bar reads this far ahead to find its end. */
const READ_AHEAD_BYTES = 4 * MIB;

export interface Input {
  readonly stream: ByteStream;
  /** In bytes, once it is known. */
  size: number | undefined;
}

/** Stdin, read no faster than it is used. Waiting for it ends with the signal. */
export function openInput(cli: Cli, signal: AbortSignal): Input {
  if (cli.terminal.stdin.isTerminal()) {
    throw new AxeError("usage", "map reads its items from stdin, one on each line. Pipe them in, or add: < FILE");
  }
  const source = cli.terminal.stdin.read()[Symbol.asyncIterator]();
  const room = cli.canShowStatus ? READ_AHEAD_BYTES : 0;
  const ahead: Uint8Array[] = [];
  let [received, used, hasEnded] = [0, 0, false];
  let reading: Promise<void> | undefined;

  function readMore(): Promise<void> {
    reading ??= source.next().then((next) => {
      reading = undefined;
      hasEnded = next.done ?? false;
      if (next.done) input.size = received;
      else {
        ahead.push(next.value);
        received += next.value.length;
        // A failure stays in `reading` until the items before it have been taken.
        if (received - used < room) readMore().catch(() => {});
      }
    }, unreadable);
    return reading;
  }

  async function* chunks(): ByteStream {
    while (ahead.length > 0 || !hasEnded) {
      if (ahead.length === 0) await untilAborted(readMore(), signal);
      for (const chunk of ahead.splice(0)) {
        used += chunk.length;
        yield chunk;
      }
    }
  }

  const input: Input = { stream: chunks(), size: cli.canShowStatus ? sizeOfFile(cli) : undefined };
  return input;
}

function sizeOfFile({ host }: Cli): number | undefined {
  try {
    const info = host.fs.stat("/dev/stdin");
    return info?.kind === "file" ? info.size : undefined;
  } catch {
    return undefined;
  }
}

function unreadable(error: unknown): never {
  throw new AxeError("usage", `cannot read stdin: ${reasonOf(error)}. Pipe text in, one item on each line.`);
}
