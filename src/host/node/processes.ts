import type { ChildProcess } from "node:child_process";
import { codeOf } from "../../core/errors.ts";
import type { Child, Command, ExitStatus, Processes } from "../host.ts";
import { builtin } from "./builtin.ts";

const isWindows = process.platform === "win32";

/** The process groups that may still have a member. */
const groups = new Set<number>();

export const processes: Processes = { spawn, isAlive: exists };

async function spawn(command: Command, { input = false } = {}): Promise<Child> {
  const child = builtin("node:child_process").spawn(command.program, command.args, {
    cwd: command.cwd,
    env: command.env,
    stdio: [input ? "pipe" : "ignore", "pipe", "pipe"],
    detached: !isWindows,
    windowsHide: true,
  });
  const exited = exitOf(child);
  const { pid, stdin, stdout, stderr } = child;
  if (pid === undefined || !stdout || !stderr) {
    await exited;
    throw new Error(`${command.program} did not start`);
  }
  groups.add(pid);
  child.on("exit", () => {
    if (isWindows || !exists(-pid)) groups.delete(pid);
  });
  // A failed write is reported to its caller.
  stdin?.on("error", () => {});
  // Without a listener, Node discards what a process wrote as soon as it exits.
  for (const stream of [stdout, stderr]) stream.on("readable", () => {});

  return {
    pid,
    stdout,
    stderr,
    exited,
    write: (data) =>
      new Promise((resolve, reject) => {
        if (!stdin) throw new Error("the process was started without input");
        stdin.write(data, (error) => (error ? reject(error) : resolve()));
      }),
    closeInput: () => void stdin?.end(),
    kill: (signal) => killGroup(pid, signal),
  };
}

/** Rejects if the process could not start. */
export function exitOf(child: ChildProcess): Promise<ExitStatus> {
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", (code, signal) => {
      resolve({ code: signal ? 128 + builtin("node:os").constants.signals[signal] : (code ?? 0) });
    });
  });
}

export function killAllGroups(): void {
  for (const pid of groups) killGroup(pid, "SIGKILL");
}

function killGroup(pid: number, signal: NodeJS.Signals): void {
  if (!groups.has(pid)) return;
  if (signal === "SIGKILL") groups.delete(pid);
  try {
    if (isWindows) builtin("node:child_process").spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, signal);
  } catch {
    groups.delete(pid);
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
