import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";

const PATIENCE_MS = 300_000;

export interface Launch {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
  readonly stdinFile: string;
}

export interface Outcome {
  readonly code: number;
  readonly ms: number;
  /** NaN unless the run was weighed. */
  readonly mib: number;
  readonly stdout: string;
  readonly stderr: string;
}

/**
 * Starts each run from one small, waiting bash. Forking Node takes longer than a whole run of the binary, slows the
 * mock with page faults, and leaves Node's peak memory in the child's account.
 */
export class Stopwatch {
  readonly #folder: string;
  #shell: ChildProcessByStdio<Writable, Readable, null> | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Weighing puts GNU time in between, which adds about a millisecond. */
  async run({ command, env, cwd, stdinFile }: Launch, weighs: boolean): Promise<Outcome> {
    const file = (name: string): string => join(this.#folder, name);
    const read = (name: string): string => readFileSync(file(name), "utf8");
    // Emptying a file that the last run filled can make the file system flush it when this run closes it.
    for (const name of ["stdout", "stderr", "kib"]) rmSync(file(name), { force: true });
    const words = weighs ? ["time", "-q", "-f", "%M", "-o", file("kib"), ...command] : command;
    const script = [
      `cd ${quote(cwd)}`,
      `export ${Object.entries(env)
        .map(([name, value]) => `${name}=${quote(value)}`)
        .join(" ")}`,
      `exec 3>&1 <${quote(stdinFile)} >${quote(file("stdout"))} 2>${quote(file("stderr"))}`,
      "start=$EPOCHREALTIME",
      `${words.map(quote).join(" ")} 3>&-`,
      'echo "$? $start $EPOCHREALTIME" >&3',
    ];
    const answer = await this.#ask(`(${script.join("; ")})\n`);
    const [code = 1, start = 0, end = 0] = answer.split(" ").map(Number);
    if (!end) throw new Error("the stopwatch needs bash 5");
    const mib = weighs && code === 0 ? Number(read("kib")) / 1024 : Number.NaN;
    return { code, ms: (end - start) * 1000, mib, stdout: read("stdout"), stderr: read("stderr") };
  }

  async #ask(line: string): Promise<string> {
    // No variable is inherited, so no proxy, key or NODE_EXTRA_CA_CERTS reaches a contender.
    const env = { PATH: process.env.PATH };
    this.#shell ??= spawn("bash", ["--norc"], { env, detached: true, stdio: ["pipe", "pipe", "inherit"] });
    this.#shell.stdin.write(line);
    try {
      return String(await once(this.#shell.stdout, "data", { signal: AbortSignal.timeout(PATIENCE_MS) }));
    } catch {
      this.stop();
      throw new Error(`still running after ${PATIENCE_MS / 1000} s`);
    }
  }

  /** Ends the shell and whatever it is running. */
  stop(): void {
    if (this.#shell?.pid) process.kill(-this.#shell.pid, "SIGKILL");
    this.#shell = undefined;
  }
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
