import { visit } from "jsonc-parser";
import * as v from "valibot";
import { readConfigText } from "../config/text-file.ts";
import { AxeError, reasonOf } from "../core/errors.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import { MIB } from "../core/limits.ts";
import { abbreviate, encodeText } from "../core/text.ts";
import type { Host } from "../host/host.ts";
import { replaceFile } from "../storage/replace-file.ts";
import { FORMAT_VERSION, type Recording, recordingSchema } from "./format.ts";

const MAX_BYTES = 128 * MIB;

/** `renew` is the command that would record the file again. */
export function readRecording(host: Host, file: string, renew: string): Recording {
  const unusable = (problem: string): AxeError => new AxeError("replay", `${problem}. Record it with: ${renew}`);
  if (!host.fs.stat(file)) throw unusable(`there is no recording at ${file}`);
  const text = readText(host, file);
  const data = tryParseJson(text);
  if (data === undefined) throw unusable(`${file}:${firstBadLine(text)}: the recording is damaged: this is not JSON`);
  const version = isObject(data) ? data.axe_recording : undefined;
  if (typeof version !== "number") throw unusable(`${file} is not a recording: it has no "axe_recording" version`);
  if (version > FORMAT_VERSION) {
    const problem = `${file} has format version ${version}, and this axe reads version ${FORMAT_VERSION}`;
    throw new AxeError("replay", `${problem}. Upgrade axe, or record it again with: ${renew}`);
  }
  const parsed = v.safeParse(recordingSchema, data, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const problem = issue.expected === "never" ? "unknown key" : abbreviate(issue.message, 120);
  throw unusable(`${file}: the recording is damaged at ${v.getDotPath(issue)} (${problem})`);
}

/** Refuses, before a run is paid for, a place that a recording must not replace. */
export function checkDestination(host: Host, file: string): void {
  if (file !== "" && (host.fs.stat(file)?.kind ?? "file") === "file") return;
  throw new AxeError("usage", `cannot record to "${file}": it is not a plain file. Name one, such as run.json.`);
}

export function writeRecording(host: Host, file: string, recording: Recording): void {
  const bytes = encodeText(`${JSON.stringify(recording, null, 2)}\n`);
  if (bytes.length > MAX_BYTES) {
    throw new AxeError("limit", `${file} would be over the limit of ${MAX_BYTES / MIB} MiB. Record a smaller run.`);
  }
  try {
    replaceFile(host, file, bytes);
  } catch (error) {
    throw new AxeError(
      "storage",
      `cannot write the recording ${file}: ${reasonOf(error)}. Correct that, and run again.`,
    );
  }
}

/** An unreadable recording is a failed replay, and no fault of the configuration. */
function readText(host: Host, file: string): string {
  try {
    return readConfigText(host, file, MAX_BYTES);
  } catch (error) {
    throw error instanceof AxeError && error.kind === "config" ? new AxeError("replay", error.message) : error;
  }
}

/** `JSON.parse` does not always say where it stopped. */
function firstBadLine(text: string): number {
  let first: number | undefined;
  const onError = (_code: number, _offset: number, _length: number, line: number): void => {
    first ??= line;
  };
  visit(text, { onError }, { disallowComments: true });
  return (first ?? 0) + 1;
}
