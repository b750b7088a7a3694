import { AxeError, codeOf, reasonOf } from "../core/errors.ts";
import type { Warn } from "../core/events.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import { decodeText, isBlank, plural } from "../core/text.ts";
import type { Host } from "../host/host.ts";
import { LOG_VERSION, type LogEntry, logFiles } from "./index.ts";

const TEXT_FIELDS = ["id", "time", "agent", "model"];
const NUMBER_FIELDS = ["input_tokens", "output_tokens", "duration_ms", "exit_code"];

/** Every logged run, in the order in which they ended. */
export function readLog(host: Host, warn: Warn): LogEntry[] {
  return logFiles(host).flatMap((file) => {
    const entries: LogEntry[] = [];
    const skipped: number[] = [];
    for (const [index, line] of readText(host, file).split("\n").entries()) {
      // A write that a full disk cut short has no line end, so the next run's entry follows it on one line.
      const start = Math.max(0, line.lastIndexOf('{"version":'));
      const entry = tryParseJson(line.slice(start));
      if (isEntry(entry)) entries.push(entry);
      if (!isBlank(line.slice(0, start)) || (!isEntry(entry) && !isBlank(line))) skipped.push(index + 1);
    }
    if (skipped.length > 0) {
      warn(`${file}:${skipped[0]}: skipped ${plural(skipped.length, "line")} that this axe cannot read as a run.`);
    }
    return entries;
  });
}

function readText(host: Host, file: string): string {
  try {
    return decodeText(host.fs.read(file));
  } catch (error) {
    // A run has just set it aside.
    if (codeOf(error) === "ENOENT") return "";
    throw new AxeError("storage", `cannot read the run log ${file}: ${reasonOf(error)}. Check its permissions.`);
  }
}

function isEntry(value: unknown): value is LogEntry {
  return (
    isObject(value) &&
    value.version === LOG_VERSION &&
    TEXT_FIELDS.every((field) => typeof value[field] === "string") &&
    NUMBER_FIELDS.every((field) => typeof value[field] === "number") &&
    ["number", "undefined"].includes(typeof value.cost)
  );
}
