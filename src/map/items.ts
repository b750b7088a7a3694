import { type Agent, roomForInput } from "../core/agent.ts";
import { hasUtf16Mark, looksBinary, toHex } from "../core/bytes.ts";
import { AxeError, toAxeError } from "../core/errors.ts";
import type { Warn } from "../core/events.ts";
import { MAX_INPUT_BYTES, MIB } from "../core/limits.ts";
import { decodeText, isBlank } from "../core/text.ts";
import type { ByteStream, Host } from "../host/host.ts";
import { userMessage } from "../run/prompt.ts";
import { checkVars, type Vars } from "../run/vars.ts";
import { type JsonItem, parseJsonItem } from "./json-item.ts";
import { type Line, linesOf } from "./lines.ts";
import { isInShard, type Shard } from "./shard.ts";

export interface Item {
  /** Its place among all the input's items, from 0. */
  readonly index: number;
  readonly lineNumber: number;
  /** Its own, else the line's number. */
  readonly id: string | number;
  /** Eight hex digits that change when the question does. */
  readonly hash: string;
  readonly text: string;
  readonly vars: Vars;
  /** Why it cannot be run. */
  readonly problem?: AxeError;
  /** How many bytes of the input are used up with it. */
  readonly end: number;
}

/** How lines become items. */
export interface Reading {
  readonly host: Host;
  readonly agent: Agent;
  readonly isJson: boolean;
  /** Stands before each item. */
  readonly prompt: string;
  readonly vars: Vars;
  readonly shard: Shard;
  readonly warn: Warn;
}

/** One item for each line of the shard that is not blank. */
export async function* readItems(stream: ByteStream, reading: Reading): AsyncGenerator<Item> {
  const room = roomForInput(reading.agent);
  let index = 0;
  for await (const line of linesOf(stream, { bytes: room, error: tooLong })) {
    if (line.number === 1) refuseBinary(line.bytes);
    for (const [within, text] of textsOf(line).entries()) {
      if (isBlank(text)) continue;
      const place = { index: index++, lineNumber: line.number + within, end: line.offset + line.bytes.length };
      if (isInShard(place.index, reading.shard)) yield toItem(text, place, reading);
    }
  }
}

/** A lone CR is part of the text, unless the whole input has no other line end. */
function textsOf({ bytes, number, isEnded }: Line): string[] {
  const text = decodeText(bytes);
  if (isEnded) return [text.slice(0, text.endsWith("\r\n") ? -2 : -1)];
  return number === 1 ? text.split("\r") : [text];
}

function toItem(line: string, place: Pick<Item, "index" | "lineNumber" | "end">, reading: Reading): Item {
  const { host, agent, prompt } = reading;
  const { index, lineNumber, end } = place;
  const parsed: JsonItem = reading.isJson ? parseJsonItem(line, isBlank(prompt), reading.warn) : { prompt: line };
  const id = parsed.id ?? lineNumber;
  const vars = { ...reading.vars, ...parsed.vars };
  let { problem } = parsed;
  let text = line;
  try {
    if (!problem && reading.isJson) checkVars(agent, vars);
    if (!problem) text = userMessage(agent, vars, prompt, parsed.prompt);
  } catch (error) {
    problem = toAxeError(error).message;
  }
  const question = JSON.stringify([agent.id, id, text, Object.entries(vars).sort()]);
  const hash = toHex(host.codec.sha256(question).subarray(0, 4));
  const error = problem ? new AxeError("usage", `line ${lineNumber} of stdin: ${problem}`) : undefined;
  return { index, lineNumber, end, id, hash, text, vars, problem: error };
}

/** Otherwise a whole batch of nonsense would be paid for. */
function refuseBinary(start: Uint8Array): void {
  if (!looksBinary(start) && !hasUtf16Mark(start)) return;
  throw new AxeError("usage", "stdin is UTF-16 or binary. Give map UTF-8 text, with one item on each line.");
}

function tooLong(lineNumber: number): AxeError {
  const limit = `${MAX_INPUT_BYTES / MIB} MiB for an item and the context files together`;
  return new AxeError("limit", `line ${lineNumber} of stdin is over the limit of ${limit}. Shorten it.`);
}
