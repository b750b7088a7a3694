import type { Child, Command, Processes } from "../host.ts";
import { type ShellCommand, shell } from "./shell.ts";
import { inOrder, toStream } from "./streams.ts";

export const processes: Processes = { spawn, isAlive: shell.isAlive };

async function spawn(command: Command, { input = false } = {}): Promise<Child> {
  const { pid, stdin, stdout, stderr, exited } = shell.spawn(toShellCommand(command), input);
  const write = inOrder(stdin ?? (() => Promise.reject(new Error("the process was started without input"))));
  return {
    pid,
    stdout: toStream(stdout),
    stderr: toStream(stderr),
    exited: exited.then((code) => ({ code })),
    write,
    closeInput: () => void write(undefined),
    kill: (signal) => shell.killGroup(pid, signal === "SIGKILL"),
  };
}

export function toShellCommand(command: Command): ShellCommand {
  const env = Object.entries(command.env).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return { ...command, env };
}
