import { AxeError, reasonOf } from "../../core/errors.ts";
import type { OutputFile } from "../../map/output-file.ts";
import type { ResultLine } from "../../map/result-line.ts";
import type { Shard } from "../../map/shard.ts";
import type { Cli } from "../cli.ts";

/** Where results go. It hears of every item that started, with no line for one that leaves none. */
export type Sink = (index: number, line: ResultLine | undefined) => void | Promise<void>;

/** Prints in the order of the input. Each call settles once the reader has taken its line. */
export function toStdout(cli: Cli, shard: Shard): Sink {
  const waiting = new Map<number, () => void>();
  let next = shard.remainder;
  return (index, line) =>
    new Promise((resolve) => {
      waiting.set(index, () => {
        if (line) cli.printJson(line);
        resolve(cli.flush());
      });
      for (let print = waiting.get(next); print; print = waiting.get(next)) {
        waiting.delete(next);
        next += shard.count;
        print();
      }
    });
}

/** Appends in the order of finishing. A result that the disk refuses has been paid for, so it goes to stdout. */
export function toFile(cli: Cli, file: OutputFile): Sink {
  return (_, line) => {
    if (!line) return;
    try {
      file.append(cli.secrets.redact(JSON.stringify(line)));
    } catch (error) {
      cli.printJson(line);
      const fix = "Make room, and run the same command again. The results that it could not take are on stdout";
      throw new AxeError("storage", `cannot write to ${file.name}: ${reasonOf(error)}. ${fix}.`);
    }
  };
}
