import { parse, TomlError } from "smol-toml";
import { AxeError } from "../core/errors.ts";
import { MAX_TOML_BYTES } from "../core/limits.ts";
import type { Host } from "../host/host.ts";
import { readConfigText } from "./text-file.ts";

export type KeyPath = readonly (string | number)[];

/** Settings that are not validated yet. */
export interface Document {
  readonly data: unknown;
  /** Where a key stands, as `file:line`. */
  placeOf(path: KeyPath): string;
}

export function readToml(host: Host, file: string): Document {
  const text = readConfigText(host, file, MAX_TOML_BYTES);
  let lines: Map<string, number> | undefined;
  return {
    data: parseToml(file, text),
    placeOf(path) {
      lines ??= indexKeys(text);
      for (let length = path.length; length > 0; length--) {
        const line = lines.get(path.slice(0, length).join(".").toLowerCase());
        if (line) return `${file}:${line}`;
      }
      return file;
    },
  };
}

function parseToml(file: string, text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the parser's message quotes the file, which may hold a key.
    const cause = error.message.split("\n", 1)[0]?.replace("Invalid TOML document: ", "") ?? "";
    const place = `${file}:${error.line}:${error.column}`;
    const found = text.split("\n")[error.line - 1]?.[error.column - 1] ?? "";
    throw new AxeError("config", `${place}: invalid TOML: ${cause}. ${fixFor(cause, found)}`);
  }
}

/** `found` is the character at which the parser stopped, or empty at the end of a line. */
function fixFor(cause: string, found: string): string {
  if (/[^\S\t ]/.test(found)) return "Retype the space there: it is not a plain one.";
  if (cause.includes("escape")) return "Double each backslash, or put the text in 'single quotes'.";
  if (cause.includes("redefine")) return "It is set earlier too. Keep one.";
  if (cause.includes("in strings") && found === "") return 'Close the quotes; text of several lines goes in """.';
  return 'Correct that line (text goes in "straight quotes").';
}

/** The line of each key and table. The parser keeps no positions, and a message needs only a good guess. */
function indexKeys(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  const repeats = new Map<string, number>();
  const plain = (key: string): string => key.replace(/["'\s]/g, "").toLowerCase();
  // `[a.b]` is also where `a` first stands. No known key is deeper than four.
  function mention(name: string, line: number): void {
    const parts = name.split(".", 4);
    for (const each of [name, ...parts.map((_, at) => parts.slice(0, at + 1).join("."))]) {
      if (!lines.has(each)) lines.set(each, line);
    }
  }
  let table = "";
  let insideString = false;
  for (const [index, line] of text.split("\n").entries()) {
    const [, brackets, header, key] = (!insideString && /^(?:(\[\[?)([^\]]+)\]|([^=#]+)=)/.exec(line.trim())) || [];
    if (header) {
      const name = plain(header);
      if (brackets === "[[") repeats.set(name, (repeats.get(name) ?? -1) + 1);
      table = name.replace(/^[^.]+/, (root) => (repeats.has(root) ? `${root}.${repeats.get(root)}` : root));
      lines.set(table, index + 1);
      mention(name, index + 1);
    }
    if (key) mention(table ? `${table}.${plain(key)}` : plain(key), index + 1);
    if (line.split(/"""|'''/).length % 2 === 0) insideString = !insideString;
  }
  return lines;
}
