import { looksBinary } from "../../core/bytes.ts";
import { MIB } from "../../core/limits.ts";
import type { Run } from "../../core/run.ts";
import { decodeText, headBytes, plural, withUnixLineEnds } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import { countInput } from "../input.ts";
import { fileTool, MAX_RESULT_BYTES, plainFileAt } from "./file-tool.ts";

const DEFAULT_LIMIT = 2000;
const NEWLINE = 0x0a;

export function readFileTool(run: Run): Tool {
  return fileTool(run, {
    name: "read_file",
    description: 'Read a text file. Each line comes as "N: text", where N is its number.',
    verb: "read",
    properties: {
      offset: { type: "integer", description: "The first line to read. Default: 1." },
      limit: { type: "integer", description: `How many lines to read. Default: ${DEFAULT_LIMIT}.` },
    },
    work: (path, input) =>
      readLines(run, path, countInput(input, "offset", 0) || 1, countInput(input, "limit", 0) || DEFAULT_LIMIT),
  });
}

function readLines(run: Run, path: string, first: number, limit: number): string {
  const { host } = run;
  const { size } = plainFileAt(host, path);
  // A few bytes more, so that the cut below falls between whole characters.
  const windowAt = (offset: number): Uint8Array => host.fs.read(path, { offset, length: MAX_RESULT_BYTES + 8 });
  const opening = windowAt(0);
  if (looksBinary(opening)) throw new Error("it is a binary file, or text that is not UTF-8");
  const text = decodeText(first === 1 ? opening : windowAt(startOfLine(run, path, size, first)));
  if (text === "") return "[the file is empty]";

  const head = headBytes(text, MAX_RESULT_BYTES);
  const isWhole = head.length === text.length;
  const lines = withUnixLineEnds(head).split("\n");
  if (!isWhole && lines.length === 1) {
    const cut = `line ${first} is longer than ${MAX_RESULT_BYTES / 1024} KiB`;
    return `${first}: ${head}\n[truncated: ${cut}. Any next line is at offset ${first + 1}]`;
  }
  if (!isWhole || lines.at(-1) === "") lines.pop();
  const shown = lines.slice(0, limit).map((line, index) => `${first + index}: ${line}`);
  if (isWhole && shown.length === lines.length) return shown.join("\n");
  return `${shown.join("\n")}\n[truncated: the file goes on. Continue with offset ${first + shown.length}]`;
}

/** Scans piece by piece, so a file of any size takes the same memory. */
function startOfLine({ host, deadline }: Run, path: string, size: number, wanted: number): number {
  let line = 1;
  let start = 0;
  for (let offset = 0; line < wanted && offset < size; offset += MIB) {
    if (host.now() > deadline) throw new Error("the run's time ran out before that line was reached");
    const piece = host.fs.read(path, { offset, length: MIB });
    for (let end = piece.indexOf(NEWLINE); end !== -1 && line < wanted; end = piece.indexOf(NEWLINE, end + 1)) {
      line += 1;
      start = offset + end + 1;
    }
  }
  if (line === wanted && start < size) return start;
  throw new Error(`offset ${wanted} is past its end. It has ${plural(start < size ? line : line - 1, "line")}`);
}
