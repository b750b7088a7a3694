import { MAX_INPUT_BYTES, MIB } from "../../core/limits.ts";
import type { Run } from "../../core/run.ts";
import { encodeText, withUnixLineEnds } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import type { Host } from "../../host/host.ts";
import { filledTextInput, flagInput, textInput } from "../input.ts";
import { fileTool, plainFileAt, save } from "./file-tool.ts";

const LIMIT = `the limit of ${MAX_INPUT_BYTES / MIB} MiB`;
const MAX_MATCHES = 1_000_000;

export function editFileTool(run: Run): Tool {
  return fileTool(run, {
    name: "edit_file",
    description: "Replace exact text in a file. The text must occur once, unless replace_all is true.",
    verb: "edit",
    properties: {
      old_string: { type: "string", description: "The text to find, without line numbers." },
      new_string: { type: "string", description: "The text to put in its place." },
      replace_all: { type: "boolean", description: "Replace every occurrence. Default: false." },
    },
    required: ["old_string", "new_string"],
    work(path, input, given) {
      const [before, after] = [filledTextInput(input, "old_string"), textInput(input, "new_string")];
      const text = readExactly(run.host, path);
      const kept = splitAround(text, before);
      const count = kept.length - 1;
      if (count === 0) throw new Error("old_string was not found. It must match exactly, spaces included");
      if (count > MAX_MATCHES) throw new Error(`old_string occurs more than ${MAX_MATCHES} times`);
      if (!flagInput(input, "replace_all")) requireOnePlace(text, before, count);
      if (text.length + count * (after.length - before.length) > MAX_INPUT_BYTES) {
        throw new Error(`the result would be over ${LIMIT}`);
      }
      const lineEnd = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
      save(run, path, encodeText(kept.join(after.replace(/\r?\n/g, lineEnd))));
      return `replaced ${count} occurrence(s) in ${given}`;
    },
  });
}

function requireOnePlace(text: string, sought: string, count: number): void {
  if (count > 1) throw new Error(`old_string occurs ${count} times. Add the text around it, or set replace_all`);
  const [whole, part] = [withUnixLineEnds(text), withUnixLineEnds(sought)];
  if (whole.includes(part, whole.indexOf(part) + 1)) {
    throw new Error("old_string occurs in places that overlap. Add the text around it");
  }
}

/** Text that encodes back to the same bytes, BOM included. */
function readExactly(host: Host, path: string): string {
  if (plainFileAt(host, path).size > MAX_INPUT_BYTES) throw new Error(`it is over ${LIMIT}`);
  const bytes = host.fs.read(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text, and an edit would damage it");
  }
}

/** Like `split`, but LF and CRLF match each other, and the pieces keep the line ends that they had. */
function splitAround(text: string, separator: string): string[] {
  let crlf = text.indexOf("\r\n");
  if (crlf === -1) return text.split(withUnixLineEnds(separator), MAX_MATCHES + 2);

  let dropped = 0;
  function originalIndex(index: number): number {
    for (; crlf !== -1 && crlf - dropped < index; crlf = text.indexOf("\r\n", crlf + 2)) dropped += 1;
    return index + dropped;
  }
  const sought = withUnixLineEnds(separator);
  let start = 0;
  return withUnixLineEnds(text)
    .split(sought, MAX_MATCHES + 2)
    .map(({ length }) => {
      const piece = text.slice(originalIndex(start), originalIndex(start + length));
      start += length + sought.length;
      return piece;
    });
}
