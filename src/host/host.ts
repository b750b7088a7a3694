/**
 * Every contact with the operating system. The npm build implements it on Node, and the binary in Rust.
 * A failure is an `Error` whose `code` is the POSIX name (`ENOENT`, `ECONNREFUSED`) wherever one exists.
 */
export interface Host {
  /** As Node spells it: `linux`, `darwin`, `win32`. */
  readonly platform: string;
  readonly env: Environment;
  readonly pid: number;
  readonly path: Paths;
  readonly fs: FileSystem;
  readonly net: Network;
  readonly processes: Processes;
  readonly codec: Codec;
  cwd(): string;
  homeDir(): string;
  tempDir(): string;
  hostname(): string;
  /** Milliseconds since the epoch. */
  now(): number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** Text is written as UTF-8. */
export type Data = string | Uint8Array;

/** Read once. Leaving the loop early releases the source. */
export type ByteStream = AsyncIterable<Uint8Array>;

/** The platform's path syntax, with the meanings of `node:path`. */
export interface Paths {
  readonly sep: string;
  /** What separates the folders in `PATH`. */
  readonly delimiter: string;
  join(...parts: string[]): string;
  resolve(...parts: string[]): string;
  relative(from: string, to: string): string;
  dirname(path: string): string;
  basename(path: string): string;
  isAbsolute(path: string): boolean;
}

export type FileKind = "file" | "folder" | "link" | "other";

export interface FileInfo {
  readonly kind: FileKind;
  readonly size: number;
  /** Permission bits only. */
  readonly mode: number;
  readonly modifiedMs: number;
}

export interface WriteOptions {
  /** For a file that this call creates. The umask applies. */
  readonly mode?: number;
  /** Fail with `EEXIST` if anything has this name. */
  readonly exclusive?: boolean;
  /** Return only once the data is on the disk. */
  readonly durable?: boolean;
}

/** Synchronous, because local disks answer sooner than a thread pool does. */
export interface FileSystem {
  /** Follows links. Undefined when nothing is there (`ENOENT`, `ENOTDIR`). */
  stat(path: string): FileInfo | undefined;
  lstat(path: string): FileInfo | undefined;
  realPath(path: string): string;
  readLink(path: string): string;
  /** At most `length` bytes from `offset`. With no offset it also reads pipes. */
  read(path: string, range?: { readonly offset?: number; readonly length: number }): Uint8Array;
  write(path: string, data: Data, options?: WriteOptions): void;
  /** Opens with `O_APPEND`, creating the file if needed. */
  append(path: string, data: Data, options?: WriteOptions): void;
  truncate(path: string, size: number): void;
  chmod(path: string, mode: number): void;
  rename(from: string, to: string): void;
  /** Removes a file, a link or a whole folder. A missing one is no error. */
  remove(path: string): void;
  removeEmptyFolder(path: string): void;
  /** Makes the parents too. An existing folder is no error. */
  makeFolder(path: string, mode?: number): void;
  /** In no particular order. */
  list(path: string): { name: string; kind: FileKind }[];
  /**
   * The files and links under `root`, as relative paths with `/`, in no particular order. Depth 1 is `root` itself.
   * It enters no link, no folder named in `skip`, and no folder that it may not read.
   */
  walk(root: string, options: { readonly maxDepth: number; readonly skip: readonly string[] }): WalkResult;
}

export interface WalkResult {
  readonly files: string[];
  readonly links: string[];
}

export interface HttpRequest {
  readonly url: string;
  readonly method: string;
  /** Names in lower case. The host adds only `host` and `content-length`. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Data;
  /** Aborting rejects the request, or the reading of its body, with the signal's reason. */
  readonly signal: AbortSignal;
  /** An `http:` or `https:` proxy, with credentials if it needs them. The host never picks one itself. */
  readonly proxy?: string;
  /** Connect to this IP address instead of resolving the URL's name. Through a proxy, tunnel to it. */
  readonly address?: string;
}

export interface HttpResponse {
  readonly status: number;
  /** Names in lower case; repeated headers joined by a comma and a space. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** Throws if the connection ends before the body does. */
  readonly body: ByteStream;
}

export interface Network {
  /**
   * One exchange, with no redirect, decompression or time limit of its own. Connections are reused.
   * TLS also trusts the certificates in `SSL_CERT_FILE` and `NODE_EXTRA_CA_CERTS`.
   */
  request(request: HttpRequest): Promise<HttpResponse>;
  /** Every IPv4 and IPv6 address of a name. */
  resolve(hostname: string): Promise<string[]>;
  /** Makes sure of `Headers`, `Request`, `Response`, web streams and `crypto`, which only MCP's packages need. */
  loadFetchGlobals(): Promise<void>;
}

export interface Command {
  /** Looked up on the `PATH` of `env`. */
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The whole environment: nothing is inherited. */
  readonly env: Environment;
}

export interface ExitStatus {
  /** 128 plus the signal's number if a signal ended it. */
  readonly code: number;
}

export interface Child {
  readonly pid: number;
  readonly stdout: ByteStream;
  readonly stderr: ByteStream;
  /** Settles when the process itself exits, even if its children hold the pipes open. */
  readonly exited: Promise<ExitStatus>;
  write(data: Data): Promise<void>;
  closeInput(): void;
  /** Signals the whole process group, also after its leader has exited. */
  kill(signal: "SIGTERM" | "SIGKILL"): void;
}

export interface Processes {
  /** Starts a process in a new session. Without `input`, its stdin is the null device. */
  spawn(command: Command, options?: { readonly input?: boolean }): Promise<Child>;
  isAlive(pid: number): boolean;
}

/** Bulk work on bytes, which an interpreter does slowly. */
export interface Codec {
  sha256(data: Data): Uint8Array;
  hmacSha256(key: Data, data: Data): Uint8Array;
  /** Plain data as JSON in UTF-8. Half of a surrogate pair, which makes an API refuse a request, becomes U+FFFD. */
  encodeJson(data: object): Uint8Array;
  toBase64(bytes: Uint8Array): string;
  fromBase64(text: string): Uint8Array;
  randomBytes(count: number): Uint8Array;
  /** Stops at `limit` bytes of output, and gives what it could decode of input that is cut short. */
  decompress(format: "gzip" | "deflate", bytes: Uint8Array, limit: number): Promise<Uint8Array>;
}
