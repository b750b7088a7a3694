import { onAbort, untilAborted } from "../../core/abort.ts";
import { concatBytes, readUpTo, toHex } from "../../core/bytes.ts";
import { MIB } from "../../core/limits.ts";
import { decodeText, encodeText } from "../../core/text.ts";
import type { ByteStream, Command, Host } from "../../host/host.ts";
import { untilSandboxEnds } from "../sandbox/ending.ts";
import type { Output } from "./output.ts";

/**
 * Runs the command in $1, and solves three problems on the way:
 * - Node gives a child sockets, on which `> /dev/stdout` fails. `cat` puts a real pipe between.
 * - A background child can hold that pipe open, so the output ends with a trailer: byte 255, $2 and the exit code.
 * - A killed axe cleans up nothing. Its end closes stdin, and a watcher then kills the group.
 * The traps keep all this alive through a command's own `kill 0`.
 */
const SUPERVISOR = `trap : HUP INT TERM; exec 3<&0 </dev/null
{ trap '' HUP TERM; read _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &
exec 3<&-
{ trap : HUP INT TERM; ("$0" -c -- "$1" sh 2>&1); printf '\\377%s%03d' "$2" $?; } 2>/dev/null |
{ trap '' HUP INT TERM; PATH=/usr/bin:/bin:$PATH; exec cat; }`;

const TRAILER_START = 0xff;
const MAX_OUTPUT_BYTES = 1024 * MIB;

export interface Job extends Pick<Command, "cwd" | "env"> {
  readonly script: string;
  /** The sandbox's program and arguments, or nothing. */
  readonly launcher: readonly string[];
}

/** Gives the exit code, or throws why the command was stopped. Either way its group, and its sandbox, have ended. */
export async function execute(host: Host, job: Job, output: Output, signal: AbortSignal): Promise<number> {
  const sh = host.platform === "win32" ? "sh" : "/bin/sh";
  const token = toHex(host.codec.randomBytes(8));
  const [program = sh, ...args] = [...job.launcher, sh, "-c", SUPERVISOR, sh, job.script, token];
  const child = await host.processes.spawn({ program, args, cwd: job.cwd, env: job.env }, { input: true });
  function stop(): void {
    child.kill("SIGKILL");
    child.closeInput();
  }
  const unlink = onAbort(signal, stop);
  // Only the supervisor and the sandbox write to this. It closes when they are gone.
  const complaints = readUpTo(child.stderr, MIB).then(
    ({ bytes }) => untilSandboxEnds(host, decodeText(bytes)),
    () => "",
  );
  try {
    const code = await untilAborted(readToTrailer(child.stdout, token, output), signal);
    if (code !== undefined) return code;
    const status = await child.exited;
    stop();
    output.add(encodeText(await complaints));
    return status.code;
  } finally {
    unlink();
    stop();
    await Promise.all([child.exited, complaints]);
  }
}

/** Gives the trailer's exit code, or nothing if the stream ends without one. */
async function readToTrailer(stream: ByteStream, token: string, output: Output): Promise<number | undefined> {
  const mark = concatBytes([Uint8Array.of(TRAILER_START), encodeText(token)]);
  let held: Uint8Array = new Uint8Array();
  try {
    for await (const chunk of stream) {
      const bytes = held.length > 0 ? concatBytes([held, chunk]) : chunk;
      const start = possibleStart(bytes, mark);
      output.add(bytes.subarray(0, start));
      held = bytes.subarray(start);
      if (held.length >= mark.length + 3) return Number(decodeText(held.subarray(mark.length, mark.length + 3)));
      if (output.size > MAX_OUTPUT_BYTES) throw new Error("it printed more than 1 GiB");
    }
  } finally {
    if (held.length < mark.length) output.add(held);
  }
  return undefined;
}

/** Where `mark` starts, or may turn out to once more has arrived. Otherwise the length of `bytes`. */
function possibleStart(bytes: Uint8Array, mark: Uint8Array): number {
  for (let at = bytes.indexOf(TRAILER_START); at !== -1; at = bytes.indexOf(TRAILER_START, at + 1)) {
    let matched = 1;
    while (matched < mark.length && bytes[at + matched] === mark[matched]) matched += 1;
    if (matched === mark.length || at + matched === bytes.length) return at;
  }
  return bytes.length;
}
