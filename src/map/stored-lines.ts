import { sleep } from "../core/abort.ts";
import { AxeError } from "../core/errors.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import { MAX_REPLY_BYTES } from "../core/limits.ts";
import { decodeText, isBlank } from "../core/text.ts";
import type { ByteStream, Host } from "../host/host.ts";
import { type Line, linesOf } from "./lines.ts";
import { LINE_START, MAP_VERSION, type ResultLine } from "./result-line.ts";

const CHUNK_BYTES = 64 * 1024;
/** The longest reply, with every character escaped. */
const MAX_LINE_BYTES = 7 * MAX_REPLY_BYTES;

export interface StoredLine extends Line {
  /** Undefined for a last line whose writing was cut short. */
  readonly result: ResultLine | undefined;
}

/** Reads an output file a piece at a time. It throws at the first line that map cannot have written. */
export async function* storedLines(host: Host, file: string, signal: AbortSignal): AsyncGenerator<StoredLine> {
  const foreign = (lineNumber: number): AxeError =>
    new AxeError(
      "storage",
      `line ${lineNumber} of ${file} is not a result of axe map. Delete that line, or name another --output.`,
    );
  for await (const line of linesOf(chunksOf(host, file, signal), { bytes: MAX_LINE_BYTES, error: foreign })) {
    const text = decodeText(line.bytes);
    if (isBlank(text)) continue;
    const value: unknown = tryParseJson(text);
    if (isResultLine(value)) yield { ...line, result: value };
    else if (!line.isEnded && value === undefined && isTorn(text)) yield { ...line, result: undefined };
    else if (isObject(value) && "input_hash" in value && Number(value.version) > MAP_VERSION) {
      const place = `line ${line.number} of ${file} has format version ${value.version}`;
      throw new AxeError("storage", `${place}, and this axe reads ${MAP_VERSION}. Resume it with a newer axe.`);
    } else throw foreign(line.number);
  }
}

function isResultLine(value: unknown): value is ResultLine {
  if (!isObject(value) || value.version !== MAP_VERSION) return false;
  const { index, input_hash } = value;
  const isIndex = typeof index === "number" && Number.isSafeInteger(index) && index >= 0;
  return isIndex && typeof input_hash === "string" && /^[0-9a-f]{8}$/.test(input_hash);
}

/** After a power cut, what never reached the disk can read as zeros. */
function isTorn(text: string): boolean {
  return LINE_START.startsWith(text.slice(0, LINE_START.length).replace(/\0+$/, ""));
}

async function* chunksOf(host: Host, file: string, signal: AbortSignal): ByteStream {
  for (let offset = 0, count = 1; ; count++) {
    const chunk = host.fs.read(file, { offset, length: CHUNK_BYTES });
    if (chunk.length === 0) return;
    offset += chunk.length;
    yield chunk;
    // Lets signals and the lock's heartbeat through.
    if (count % 16 === 0) await sleep(0, signal);
  }
}
