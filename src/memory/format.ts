import type { Secrets } from "../core/secrets.ts";
import { abbreviate, decodeText } from "../core/text.ts";

const FIELD_CHARACTERS = 1000;
/** How much of a field is looked at. It leaves room for long secrets, which shrink when masked. */
const EXAMINED_CHARACTERS = 64 * 1024;

const HEADING = /^##[ \t]+\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)[ \t]*(?:[\r\n]|$)/i;
const HEADING_BYTES = 64;
/** Wider than `HEADING`, because a model that reads the file is less strict than the parser. */
const LOOKALIKE = /^([^\S\n]*)(?=#+[^\S\n]*\d{4}-\d\d-\d\d)/gm;

const [HASH, LF, CR] = [0x23, 0x0a, 0x0d];
const BOM = "239,187,191";

export interface Entry {
  readonly task: string;
  readonly result: string;
}

export function formatEntry(time: number, entry: Entry, secrets: Secrets): string {
  const stamp = `${new Date(time).toISOString().slice(0, 19)}Z`;
  const task = fieldOf(entry.task, secrets).replace(/[\n\v\f\x85\u2028\u2029]/g, " ");
  const body = `**Task:** ${task}\n**Result:** ${fieldOf(entry.result, secrets)}`;
  return `## ${stamp}\n${body.replace(LOOKALIKE, "$1\\")}\n\n`;
}

/** Masks before it cuts, or a secret that the cut divides would go unrecognised. */
function fieldOf(text: string, secrets: Secrets): string {
  let head = "";
  const masker = secrets.redactStream((masked) => {
    head += masked;
  });
  masker.push(text.slice(0, EXAMINED_CHARACTERS));
  if (text.length > EXAMINED_CHARACTERS) head += "...";
  else masker.end();
  return abbreviate(head.replace(/\r\n?/g, "\n").trim(), FIELD_CHARACTERS) || "(none)";
}

/**
 * Where the last `most` entries start, oldest first. It works on bytes, so that text which is not UTF-8 can be moved
 * unchanged. `isFileStart` is false when `bytes` may begin in the middle of a line.
 */
export function entryStarts(bytes: Uint8Array, most = Infinity, isFileStart = true): number[] {
  const firstLine = isFileStart ? (bytes.subarray(0, 3).join() === BOM ? 3 : 0) : -1;
  const starts: number[] = [];
  for (let at = bytes.length; at > 0 && starts.length < most; ) {
    at = bytes.lastIndexOf(HASH, at - 1);
    if (at === -1) break;
    const startsLine = at === firstLine || bytes[at - 1] === LF || bytes[at - 1] === CR;
    if (startsLine && HEADING.test(decodeText(bytes.subarray(at, at + HEADING_BYTES)))) starts.push(at);
  }
  return starts.reverse();
}

/** A part of the file as the model reads it. */
export function toText(bytes: Uint8Array): string {
  return decodeText(bytes).replace(/\r\n?/g, "\n").trim();
}
