import type { Output, Terminal } from "../terminal.ts";
import { toShellCommand } from "./processes.ts";
import { shell } from "./shell.ts";
import { inOrder, toStream } from "./streams.ts";

export function createNativeTerminal(): Terminal {
  return {
    args: shell.args,
    stdin: { isTerminal: () => shell.isTerminal(0), read: () => toStream(shell.openStdin()) },
    stdout: output(1),
    stderr: output(2),
    onSignal: shell.onSignal,
    runInteractive: async (command) => ({ code: await shell.runInteractive(toShellCommand(command)) }),
    exit: shell.exit,
  };
}

function output(descriptor: number): Output {
  let isTerminal: boolean | undefined;
  return {
    isTerminal: () => (isTerminal ??= shell.isTerminal(descriptor)),
    columns: () => shell.columns(descriptor),
    write: inOrder((text) => shell.writeOutput(descriptor, text)),
  };
}
