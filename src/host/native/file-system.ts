import type { FileInfo, FileSystem } from "../host.ts";
import { shell } from "./shell.ts";

export const fileSystem: FileSystem = {
  stat: (path) => describe(path, true),
  lstat: (path) => describe(path, false),
  realPath: shell.realPath,
  readLink: shell.readLink,
  read: (path, range) => shell.readFile(path, range?.offset, range?.length),
  write: (path, data, options = {}) => shell.writeFile(path, data, false, options),
  append: (path, data, options = {}) => shell.writeFile(path, data, true, options),
  truncate: shell.truncate,
  chmod: shell.chmod,
  rename: shell.rename,
  remove: shell.remove,
  removeEmptyFolder: shell.removeEmptyFolder,
  makeFolder: (path, mode = 0o777) => shell.makeFolder(path, mode),
  list: (path) => shell.list(path).map(([name, kind]) => ({ name, kind })),
  walk: (root, { maxDepth, skip }) => shell.walk(root, maxDepth, skip),
};

function describe(path: string, followsLinks: boolean): FileInfo | undefined {
  const found = shell.stat(path, followsLinks);
  return found && { kind: found[0], size: found[1], mode: found[2], modifiedMs: found[3] };
}
