/** The one table of exit codes. A kind is also the `error.kind` of the JSON envelope. */
export const EXIT_CODES = {
  usage: 1,
  request: 1,
  turn_limit: 1,
  mcp: 1,
  limit: 1,
  storage: 1,
  replay: 1,
  internal: 1,
  config: 2,
  provider: 3,
  timeout: 3,
  budget: 4,
  answer: 5,
  hangup: 129,
  interrupted: 130,
  closed: 141,
  terminated: 143,
} as const;

export type FailureKind = keyof typeof EXIT_CODES;

/** A failure that axe expects. Its message names the cause, the place and the fix. */
export class AxeError extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super(message);
    this.name = "AxeError";
    this.kind = kind;
  }
}

export function exitCodeOf(error: AxeError | undefined): number {
  return error ? EXIT_CODES[error.kind] : 0;
}

export function toAxeError(error: unknown): AxeError {
  if (error instanceof AxeError) return error;
  return new AxeError(codeOf(error) ? "storage" : "internal", messageOf(error));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The POSIX name of a host's error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

const SYSTEM_REASONS: Record<string, string> = {
  EACCES: "permission denied",
  EDQUOT: "the disk quota is used up",
  EEXIST: "it already exists",
  EFBIG: "it would pass the limit on file size",
  EISDIR: "it is a folder",
  ELOOP: "its links form a loop",
  ENAMETOOLONG: "the name is too long",
  ENOENT: "no such file or folder",
  ENOSPC: "the disk is full",
  ENOTDIR: "part of the path is not a folder",
  EPERM: "permission denied",
  EROFS: "the disk is read-only",
};

/** Why a call to the host failed, in the same words on both builds and without the host's own copy of the path. */
export function reasonOf(error: unknown): string {
  return SYSTEM_REASONS[codeOf(error) ?? ""] ?? messageOf(error);
}
