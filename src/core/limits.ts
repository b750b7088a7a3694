import { AxeError } from "./errors.ts";

export const MIB = 1024 * 1024;

export const MAX_TOML_BYTES = MIB;
/** Stdin, context files and attachments together. */
export const MAX_INPUT_BYTES = 64 * MIB;
export const MAX_REPLY_BYTES = 64 * MIB;
export const MAX_SESSION_BYTES = 128 * MIB;
export const MAX_FETCH_BYTES = 10 * MIB;
export const MAX_PARALLEL_CALLS = 16;
export const MAX_DELEGATION_DEPTH = 5;

export function inputTooLarge(what: string): AxeError {
  const limit = `${MAX_INPUT_BYTES / MIB} MiB for stdin, context files and attachments together`;
  return new AxeError(
    "limit",
    `${what} takes the input over the limit of ${limit}. Send less, or split it with axe map.`,
  );
}
