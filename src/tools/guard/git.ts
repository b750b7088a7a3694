import { MAX_TOML_BYTES } from "../../core/limits.ts";
import { decodeText } from "../../core/text.ts";
import type { Host } from "../../host/host.ts";
import { followLinksIfPossible } from "./links.ts";

export interface Repository {
  /** The folder that holds `.git`. */
  readonly top: string;
  /** The `.git` folder, or where a `.git` file points. */
  readonly gitDir: string;
  /** Where the objects, hooks and settings are. In a linked worktree, that is the main checkout's folder. */
  readonly commonDir: string;
}

/** The repositories that hold `folder`, nearest first. */
export function repositoriesAround(host: Host, folder: string): Repository[] {
  const parent = host.path.dirname(folder);
  const here = repositoryAt(host, folder);
  return [...(here ? [here] : []), ...(parent === folder ? [] : repositoriesAround(host, parent))];
}

export function repositoryAt(host: Host, top: string): Repository | undefined {
  const entry = host.path.join(top, ".git");
  if (!host.fs.lstat(entry)) return undefined;
  const pointer = /^gitdir: (.+)/.exec(readGitFile(host, entry))?.[1];
  const gitDir = followLinksIfPossible(host, pointer ? host.path.resolve(top, pointer) : entry);
  const common = readGitFile(host, host.path.join(gitDir, "commondir")).trim();
  return { top, gitDir, commonDir: common ? followLinksIfPossible(host, host.path.resolve(gitDir, common)) : gitDir };
}

/** What git runs or obeys from elsewhere: `core.hooksPath`, included settings, and the scripts that hooks link to. */
export function pathsGitTrusts(host: Host, { top, commonDir }: Repository): string[] {
  const { path, fs } = host;
  const settings = readGitFile(host, path.join(commonDir, "config"));
  const resolve = (base: string, value: string): string =>
    value.startsWith("~/") ? path.join(host.homeDir(), value.slice(2)) : path.resolve(base, value);
  const chosen = valuesOf(settings, "hookspath").map((value) => resolve(top, value));
  const hookFolders = [path.join(commonDir, "hooks"), ...chosen].filter((folder) => folder !== top);
  const linkedHooks = hookFolders.flatMap((folder) =>
    fs.walk(folder, { maxDepth: 1, skip: [] }).links.map((name) => path.join(folder, name)),
  );
  // Husky points git at `.husky/_`, whose stubs run the scripts in `.husky`.
  const husky = chosen.filter((folder) => path.basename(folder) === "_").map((folder) => path.dirname(folder));
  const included = valuesOf(settings, "path").map((value) => resolve(commonDir, value));
  return [...hookFolders, ...linkedHooks, ...husky, ...included];
}

/** A key's values in git's settings, whatever their section. */
export function valuesOf(settings: string, key: string): string[] {
  const lines = settings.matchAll(new RegExp(`^[ \\t]*${key}[ \\t]*=[ \\t]*(?:"(.+)"|([^#;\\r\\n]+))`, "gim"));
  return Array.from(lines, ([, quoted, bare]) => quoted ?? bare?.trim() ?? "").filter((value) => value !== "");
}

/** Empty unless it is a plain file that can be read. */
export function readGitFile(host: Host, file: string): string {
  try {
    return host.fs.stat(file)?.kind === "file" ? decodeText(host.fs.read(file, { length: MAX_TOML_BYTES })) : "";
  } catch {
    return "";
  }
}
