import type { ByteStream, Command, ExitStatus } from "./host.ts";

/** The process's own streams, signals and exit. Only the command line holds one, so the library cannot print. */
export interface Terminal {
  /** The arguments after the program's name. */
  readonly args: readonly string[];
  readonly stdin: Input;
  readonly stdout: Output;
  readonly stderr: Output;
  /** Replaces the default action of these signals. */
  onSignal(handler: (signal: SignalName) => void): void;
  /** Hands the terminal to another program until it exits. */
  runInteractive(command: Command): Promise<ExitStatus>;
  /** Kills every process group that was spawned and is still there, then exits without waiting for anything. */
  exit(code: number): never;
}

export type SignalName = "SIGINT" | "SIGTERM" | "SIGHUP";

export interface Input {
  isTerminal(): boolean;
  /** Stdin is untouched until this is called. */
  read(): ByteStream;
}

export interface Output {
  isTerminal(): boolean;
  /** Undefined off a terminal. */
  columns(): number | undefined;
  /** Keeps the order of calls, never blocks timers or signals, and settles once the system has taken the text. */
  write(text: string): Promise<void>;
}
