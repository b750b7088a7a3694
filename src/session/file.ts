import * as v from "valibot";
import { dataFolder } from "../config/folders.ts";
import { messageSchema } from "../config/message-schema.ts";
import { AxeError, reasonOf } from "../core/errors.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import { MAX_SESSION_BYTES, MIB } from "../core/limits.ts";
import type { Message } from "../core/message.ts";
import { decodeText, encodeText, isBlank } from "../core/text.ts";
import type { Host } from "../host/host.ts";
import { replaceFile } from "../storage/replace-file.ts";

const HEADER = { format: "axe-session", version: 1 } as const;
/** File systems allow 255, and the lock and the temporary file add to the name. */
const MAX_NAME_BYTES = 200;
const TOO_LARGE = `the limit of ${MAX_SESSION_BYTES / MIB} MiB. Go on under another --session name.`;

/** Any name is one file in the agent's folder: what a path could mistake is percent-encoded. */
export function sessionFile(host: Host, agentId: string, name: string): string {
  if (isBlank(name)) throw new AxeError("usage", "--session needs a name, such as --session triage");
  const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const safe = name.replace(/[^\w.\u00a0-\uffff-]/g, percent);
  if (encodeText(safe).length > MAX_NAME_BYTES)
    throw new AxeError("usage", `the --session name takes over ${MAX_NAME_BYTES} bytes as a file's name. Shorten it.`);
  return host.path.join(dataFolder(host), "sessions", agentId, `${safe}.jsonl`);
}

/** A header line, then one message a line. A session that does not exist yet is empty. */
export function readSession(host: Host, file: string): Message[] {
  const lines = readText(host, file).split("\n");
  const rows = [...lines.entries()].filter(([, line]) => !isBlank(line));
  const damaged = (index: number, problem: string): AxeError =>
    new AxeError("storage", `${file}:${index + 1}: ${problem}. Correct that line, or use another --session name.`);

  return rows.flatMap(([index, line], position) => {
    const value = tryParseJson(line);
    if (position > 0) {
      if (v.is(messageSchema, value)) return [value];
      throw damaged(index, "the session is damaged: this is not a message");
    }
    if (!isObject(value) || value.format !== HEADER.format || typeof value.version !== "number")
      throw damaged(index, "this is not a session's header");
    if (value.version === HEADER.version) return [];
    throw new AxeError("storage", `${file} is in version ${value.version} of the session format. Upgrade axe.`);
  });
}

export function writeSession(host: Host, file: string, messages: readonly Message[]): void {
  const bytes = encodeText([HEADER, ...messages].map((line) => `${JSON.stringify(line)}\n`).join(""));
  if (bytes.length > MAX_SESSION_BYTES) throw new AxeError("limit", `this run would take ${file} over ${TOO_LARGE}`);
  try {
    replaceFile(host, file, bytes, { mode: 0o600 });
  } catch (error) {
    throw unwritable(file, error);
  }
}

export function unwritable(file: string, error: unknown): AxeError {
  const fix = "The session is as it was. Make room or allow writing there, or point XDG_DATA_HOME elsewhere.";
  return new AxeError("storage", `cannot save the session ${file}: ${reasonOf(error)}. ${fix}`);
}

function readText(host: Host, file: string): string {
  let bytes: Uint8Array;
  try {
    if (!host.fs.stat(file)) return "";
    bytes = host.fs.read(file, { length: MAX_SESSION_BYTES + 1 });
  } catch (error) {
    throw new AxeError("storage", `cannot read the session ${file}: ${reasonOf(error)}. Use another --session name.`);
  }
  if (bytes.length > MAX_SESSION_BYTES) throw new AxeError("limit", `${file} is over ${TOO_LARGE}`);
  return decodeText(bytes);
}
