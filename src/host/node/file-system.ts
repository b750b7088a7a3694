import fs from "node:fs";
import { dirname } from "node:path";
import { concatBytes } from "../../core/bytes.ts";
import { codeOf } from "../../core/errors.ts";
import type { Data, FileInfo, FileKind, FileSystem, WalkResult, WriteOptions } from "../host.ts";

const PIPE_CHUNK_BYTES = 64 * 1024;

export const fileSystem: FileSystem = {
  stat: (path) => describe(fs.statSync, path),
  lstat: (path) => describe(fs.lstatSync, path),
  realPath: (path) => fs.realpathSync.native(path),
  readLink: (path) => fs.readlinkSync(path),
  read: (path, range) => (range ? readRange(path, range.offset, range.length) : fs.readFileSync(path)),
  write: (path, data, options = {}) => put(path, data, options.exclusive ? "wx" : "w", options),
  append: (path, data, options = {}) => put(path, data, options.exclusive ? "ax" : "a", options),
  truncate: (path, size) => fs.truncateSync(path, size),
  chmod: (path, mode) => fs.chmodSync(path, mode),
  rename: (from, to) => fs.renameSync(from, to),
  remove: (path) => fs.rmSync(path, { recursive: true, force: true }),
  removeEmptyFolder: (path) => fs.rmdirSync(path),
  makeFolder,
  list,
  walk,
};

function kindOf(entry: fs.Stats | fs.Dirent): FileKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "other";
}

function describe(stat: fs.StatSyncFn, path: string): FileInfo | undefined {
  try {
    const stats = stat(path, { throwIfNoEntry: false });
    return stats && { kind: kindOf(stats), size: stats.size, mode: stats.mode & 0o7777, modifiedMs: stats.mtimeMs };
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

function withFile<T>(descriptor: number, use: (descriptor: number) => T): T {
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function readRange(path: string, offset: number | undefined, length: number): Uint8Array {
  return withFile(fs.openSync(path, "r"), (file) => {
    const { size } = fs.fstatSync(file);
    const chunks: Uint8Array[] = [];
    for (let total = 0; total < length; ) {
      const position = (offset ?? 0) + total;
      if (size > 0 && position >= size) break;
      const chunk = Buffer.allocUnsafe(Math.min(length - total, size > 0 ? size - position : PIPE_CHUNK_BYTES));
      const count = fs.readSync(file, chunk, 0, chunk.length, offset === undefined ? null : position);
      if (count === 0) break;
      chunks.push(chunk.subarray(0, count));
      total += count;
    }
    return concatBytes(chunks);
  });
}

function put(path: string, data: Data, flags: string, { mode, durable }: WriteOptions): void {
  withFile(fs.openSync(path, flags, mode), (file) => {
    fs.writeFileSync(file, data);
    if (durable) fs.fsyncSync(file);
  });
}

/** Node's own `recursive` reports a read-only disk as `ENOENT`. */
function makeFolder(path: string, mode?: number): void {
  const isFolder = (): boolean => fileSystem.stat(path)?.kind === "folder";
  if (isFolder()) return;
  if (dirname(path) !== path && !fileSystem.stat(dirname(path))) makeFolder(dirname(path), mode);
  try {
    fs.mkdirSync(path, { mode });
  } catch (error) {
    if (!isFolder()) throw error;
  }
}

function list(path: string): { name: string; kind: FileKind }[] {
  return fs.readdirSync(path, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
}

function walk(root: string, { maxDepth, skip }: { maxDepth: number; skip: readonly string[] }): WalkResult {
  const found: WalkResult = { files: [], links: [] };
  const enter = (prefix: string, depth: number): void => {
    for (const { name, kind } of listIfReadable(`${root}/${prefix}`)) {
      if (kind === "file") found.files.push(prefix + name);
      else if (kind === "link") found.links.push(prefix + name);
      else if (kind === "folder" && depth < maxDepth && !skip.includes(name)) enter(`${prefix}${name}/`, depth + 1);
    }
  };
  enter("", 1);
  return found;
}

function listIfReadable(path: string): { name: string; kind: FileKind }[] {
  try {
    return list(path);
  } catch {
    return [];
  }
}
