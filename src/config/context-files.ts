import picomatch from "picomatch/posix";
import type { ContextFile } from "../core/agent.ts";
import { looksBinary } from "../core/bytes.ts";
import { AxeError, reasonOf } from "../core/errors.ts";
import type { Warn } from "../core/events.ts";
import { inputTooLarge, MAX_INPUT_BYTES } from "../core/limits.ts";
import { decodeText, withUnixLineEnds } from "../core/text.ts";
import type { FileKind, Host } from "../host/host.ts";
import { isWithin } from "../storage/paths.ts";

/** Most files fit in one read, and a large binary one is dropped after it. */
const FIRST_READ_BYTES = 256 * 1024;

/** The text files that the globs match under the workdir, sorted by path. */
export function loadContextFiles(host: Host, globs: readonly string[], workdir: string, warn: Warn): ContextFile[] {
  const files = new Map<string, ContextFile | undefined>();
  let room = MAX_INPUT_BYTES;
  for (const glob of globs) {
    const paths = expandGlob(host, glob, workdir);
    for (const path of paths.filter((each) => !files.has(each))) {
      const file = readContextFile(host, workdir, path, room);
      files.set(path, file);
      room -= file?.bytes ?? 0;
    }
    if (paths.some((path) => files.get(path))) continue;
    warn(`files: "${glob}" matches no UTF-8 text file under ${workdir}. ${fixFor(host, glob, workdir)}`);
  }
  return [...files.keys()].sort().flatMap((path) => files.get(path) ?? []);
}

function fixFor(host: Host, glob: string, workdir: string): string {
  const target = host.path.resolve(workdir, glob);
  if (!isWithin(host, workdir, target)) return "Files outside the workdir are never read: set workdir above them.";
  if (kindOf(host, target) === "folder") return `For a folder's files, write "${host.path.join(glob, "**")}".`;
  return "Correct the glob, or the workdir.";
}

function expandGlob(host: Host, glob: string, workdir: string): string[] {
  const { fs, path } = host;
  const slashed = (text: string): string => text.replaceAll(path.sep, "/");
  const isInside = (file: string): boolean => isWithin(host, workdir, fs.realPath(file));
  const isReadable = (file: string): boolean => kindOf(host, file) === "file" && isInside(file);

  // A name such as pages/[id].tsx means that file, if it exists.
  const isLiteral = kindOf(host, path.resolve(workdir, glob)) === "file";
  const { base, glob: pattern } = isLiteral
    ? { base: glob, glob: "" }
    : picomatch.scan(slashed(glob), { nonegate: true });
  const root = path.resolve(workdir, base);
  if (!fs.stat(root) || !isInside(root)) return [];
  const prefix = slashed(path.relative(workdir, isWithin(host, workdir, root) ? root : fs.realPath(root)));
  if (!pattern) return isReadable(root) ? [prefix] : [];

  const matcher = picomatch.makeRe(pattern, { dot: true, nonegate: true });
  const maxDepth = pattern.includes("**") ? 1000 : pattern.split("/").length;
  const { files, links } = fs.walk(root, { maxDepth, skip: [".git"] });
  const matches = [
    ...files.filter((file) => matcher.test(file)),
    ...links.filter((link) => matcher.test(link) && isReadable(path.join(root, link))),
  ];
  return prefix ? matches.map((file) => `${prefix}/${file}`) : matches;
}

function kindOf(host: Host, file: string): FileKind | undefined {
  try {
    return host.fs.stat(file)?.kind;
  } catch {
    return undefined;
  }
}

function readContextFile(host: Host, workdir: string, path: string, room: number): ContextFile | undefined {
  const read = (length: number): Uint8Array => {
    try {
      return host.fs.read(`${workdir}/${path}`, { offset: 0, length });
    } catch (error) {
      const fix = "Make it readable, or narrow the glob in files.";
      throw new AxeError("config", `cannot read the context file ${workdir}/${path}: ${reasonOf(error)}. ${fix}`);
    }
  };
  const head = read(FIRST_READ_BYTES);
  if (looksBinary(head)) return undefined;
  const bytes = head.length < FIRST_READ_BYTES ? head : read(room + 1);
  if (bytes.length > room) throw inputTooLarge(`the context file ${path}`);
  return { path, text: withUnixLineEnds(decodeText(bytes)), bytes: bytes.length };
}
