import type { Host } from "../../host/host.ts";
import {
  pathsGitTrusts,
  type Repository,
  readGitFile,
  repositoriesAround,
  repositoryAt,
  valuesOf,
} from "../guard/git.ts";
import { followLinksIfPossible } from "../guard/links.ts";

/** The repositories around these folders and directly in them, with their submodules. A deeper search would be slow. */
export function repositoriesNear(host: Host, paths: readonly string[]): Repository[] {
  const found = new Map<string, Repository>();
  function add(repository: Repository | undefined): void {
    if (repository && !found.has(repository.top)) found.set(repository.top, repository);
  }
  for (const path of paths) {
    repositoriesAround(host, path).forEach(add);
    for (const folder of foldersIn(host, path)) add(reachableRepositoryAt(host, folder));
  }
  for (const { top } of found.values()) {
    for (const path of valuesOf(readGitFile(host, host.path.join(top, ".gitmodules")), "path")) {
      add(reachableRepositoryAt(host, followLinksIfPossible(host, host.path.resolve(top, path))));
    }
  }
  return [...found.values()];
}

/** What tells git which programs to run. The rest of `.git` stays writable, so that `git commit` works. */
export function controlPaths(host: Host, repository: Repository): string[] {
  const { join } = host.path;
  const { top, gitDir, commonDir } = repository;
  const entry = join(top, ".git");
  const gitDirs = new Set([gitDir, commonDir, ...foldersIn(host, join(commonDir, "worktrees"))]);
  return [
    host.fs.stat(entry)?.kind === "file" ? entry : join(entry, "config"),
    join(commonDir, "config"),
    // `commondir` would send git to another folder for its settings.
    ...[...gitDirs].flatMap((folder) => [join(folder, "commondir"), join(folder, "config.worktree")]),
    ...pathsGitTrusts(host, repository),
  ];
}

function foldersIn(host: Host, folder: string): string[] {
  try {
    const entries = host.fs.list(folder);
    return entries.filter(({ kind }) => kind === "folder").map(({ name }) => host.path.join(folder, name));
  } catch {
    return [];
  }
}

/** A folder that axe may not enter is closed to its commands too. */
function reachableRepositoryAt(host: Host, top: string): Repository | undefined {
  try {
    return repositoryAt(host, top);
  } catch {
    return undefined;
  }
}
