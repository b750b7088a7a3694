import fs from "node:fs";
import type { ByteStream } from "../host.ts";
import type { Output, Terminal } from "../terminal.ts";
import { builtin } from "./builtin.ts";
import { exitOf, killAllGroups } from "./processes.ts";

const CHUNK_BYTES = 64 * 1024;

export function createNodeTerminal(): Terminal {
  return {
    args: process.argv.slice(2),
    stdin: { isTerminal: () => isTerminal(0), read: readStdin },
    stdout: output(1, () => process.stdout),
    stderr: output(2, () => process.stderr),
    onSignal(handler) {
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => handler(signal));
    },
    runInteractive: ({ program, args, cwd, env }) =>
      exitOf(builtin("node:child_process").spawn(program, args, { cwd, env, stdio: "inherit" })),
    exit(code) {
      killAllGroups();
      return process.exit(code);
    },
  };
}

function isTerminal(descriptor: number): boolean {
  return fs.fstatSync(descriptor).isCharacterDevice() && builtin("node:tty").isatty(descriptor);
}

/** For a file, `process.stdin` would load a dozen modules and start a thread pool. A folder it would read as empty. */
function readStdin(): ByteStream {
  const stats = fs.fstatSync(0);
  return stats.isFile() || stats.isDirectory() ? readFile(0) : process.stdin;
}

async function* readFile(descriptor: number): ByteStream {
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const count = fs.readSync(descriptor, chunk);
    if (count === 0) return;
    yield chunk.subarray(0, count);
    // Lets timers and signals in.
    if (count === CHUNK_BYTES) await new Promise(setImmediate);
  }
}

/** The stream is opened at the first write, since most runs never write to stderr. */
function output(descriptor: number, open: () => NodeJS.WriteStream): Output {
  let stream: NodeJS.WriteStream | undefined;
  let failure: Error | undefined;
  let terminal: boolean | undefined;
  return {
    isTerminal: () => (terminal ??= isTerminal(descriptor)),
    columns: () => (isTerminal(descriptor) && open().columns) || undefined,
    write: (text) =>
      new Promise((resolve, reject) => {
        stream ??= open().on("error", () => {});
        stream.write(text, (error) => {
          // After one failure Node reports only that the stream is destroyed.
          failure ??= error ?? undefined;
          return error ? reject(failure) : resolve();
        });
      }),
  };
}
