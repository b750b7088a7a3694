// What the Rust shell in native/ gives the bundle. Every argument must be passed, if only as `undefined`.
import type { Data, FileKind, WalkResult, WriteOptions } from "../host.ts";
import type { SignalName } from "../terminal.ts";

declare const axeShell: Shell;

export const shell: Shell = axeShell;

export interface Reader {
  /** Undefined at the end, and once closed. */
  read(): Promise<Uint8Array | undefined>;
  close(): void;
}

type Pairs = [name: string, value: string][];

export interface ShellCommand {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Pairs;
}

interface ShellChild {
  readonly pid: number;
  /** Writes the data, or with none closes the pipe. */
  readonly stdin: ((data: Data | undefined) => Promise<void>) | undefined;
  readonly stdout: Reader;
  readonly stderr: Reader;
  readonly exited: Promise<number>;
}

export interface Route {
  /** Without its credentials. */
  readonly proxy: string | undefined;
  readonly proxyAuthorization: string | undefined;
  readonly address: string | undefined;
  readonly trustedFiles: readonly string[];
}

interface Exchange {
  /** Undefined once cancelled. */
  readonly response: Promise<{ status: number; headers: Record<string, string>; body: Reader } | undefined>;
  cancel(): void;
}

interface Shell {
  readonly platform: string;
  readonly pid: number;
  readonly args: string[];
  readonly env: Record<string, string>;
  cwd(): string;
  homeDir(): string;
  hostname(): string;

  stat(path: string, followsLinks: boolean): [FileKind, size: number, mode: number, modifiedMs: number] | undefined;
  realPath(path: string): string;
  readLink(path: string): string;
  readFile(path: string, offset: number | undefined, length: number | undefined): Uint8Array;
  writeFile(path: string, data: Data, appends: boolean, options: WriteOptions): void;
  truncate(path: string, size: number): void;
  chmod(path: string, mode: number): void;
  rename(from: string, to: string): void;
  remove(path: string): void;
  removeEmptyFolder(path: string): void;
  makeFolder(path: string, mode: number): void;
  list(path: string): [name: string, FileKind][];
  walk(root: string, maxDepth: number, skip: readonly string[]): WalkResult;

  request(request: { url: string; method: string; headers: Pairs; body: Data | undefined }, route: Route): Exchange;
  resolve(hostname: string): Promise<string[]>;

  spawn(command: ShellCommand, hasInput: boolean): ShellChild;
  runInteractive(command: ShellCommand): Promise<number>;
  killGroup(pid: number, isForced: boolean): void;
  isAlive(pid: number): boolean;

  isTerminal(descriptor: number): boolean;
  columns(descriptor: number): number | undefined;
  openStdin(): Reader;
  writeOutput(descriptor: number, text: string): Promise<void>;
  onSignal(handler: (signal: SignalName) => void): void;
  exit(code: number): never;

  sha256(data: Data): Uint8Array;
  hmacSha256(key: Data, data: Data): Uint8Array;
  randomBytes(count: number): Uint8Array;
  decompress(format: string, bytes: Uint8Array, limit: number): Uint8Array;

  encodeJson(data: object): Uint8Array;
  encodeUtf8(text: string): Uint8Array;
  /** Undefined if the bytes are invalid. */
  decodeUtf8(bytes: Uint8Array, keepsBom: boolean): string | undefined;
  encodingOf(label: string): string | undefined;
  createDecoder(encoding: string, isFatal: boolean, keepsBom: boolean): Decode;

  parseUrl(input: string, base: string | undefined): string[] | undefined;
  changeUrl(href: string, part: string, value: string): string[] | undefined;
  parseQuery(query: string): Pairs;
  encodeQueryPart(text: string): string;

  setTimer(callback: () => void, ms: number): number;
  clearTimer(id: number): void;
}

/** Undefined if the decoder is fatal and the bytes are invalid. */
export type Decode = (bytes: Uint8Array, isLast: boolean) => string | undefined;
