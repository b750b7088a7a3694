import type { RunResult } from "../core/result.ts";
import { type Envelope, toEnvelope } from "../run/envelope.ts";
import type { Item } from "./items.ts";

export const MAP_VERSION = 1;

/** One line of map's output, on stdout and in `--output` alike. */
export interface ResultLine extends Envelope {
  readonly version: typeof MAP_VERSION;
  readonly index: number;
  readonly id: string | number;
  readonly input_hash: string;
}

/** How every line begins, which tells a torn one from a file that is not map's. */
export const LINE_START = `{"version":${MAP_VERSION},"index":`;

export function toResultLine({ index, id, hash }: Item, result: RunResult): ResultLine {
  return { version: MAP_VERSION, index, id, input_hash: hash, ...toEnvelope(result) };
}
