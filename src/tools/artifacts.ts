import { cacheFolder } from "../config/folders.ts";
import { toHex } from "../core/bytes.ts";
import { AxeError, codeOf, reasonOf } from "../core/errors.ts";
import type { Artifact, Artifacts, Run } from "../core/run.ts";
import type { FileInfo, Host } from "../host/host.ts";
import { removeScratch } from "./scratch.ts";

export function openArtifacts(run: Run): Artifacts {
  const { host, agent } = run;
  const folder = makeFolder(run);
  const before = filesIn(host, folder);
  const authors = new Map<string, string>();

  function isWritten(path: string, { size, modifiedMs }: FileInfo): boolean {
    const old = before.get(path);
    return authors.has(path) || old?.size !== size || old.modifiedMs !== modifiedMs;
  }

  return {
    folder,
    credit: (path, author) => void authors.set(path.replaceAll(host.path.sep, "/"), author),
    list: (): Artifact[] =>
      [...filesIn(host, folder)]
        .filter(([path, info]) => isWritten(path, info))
        .map(([path, { size }]) => ({ path, agent: authors.get(path) ?? agent.spec.name, size })),
  };
}

/** Call the result once a command has ended, to credit its agent with the files that it changed. */
export function watchArtifacts({ host, agent, artifacts }: Run): () => void {
  if (!artifacts) return () => {};
  const before = filesIn(host, artifacts.folder);
  return () => {
    for (const [path, { modifiedMs }] of filesIn(host, artifacts.folder)) {
      if (before.get(path)?.modifiedMs !== modifiedMs) artifacts.credit(path, agent.spec.name);
    }
  };
}

function makeFolder(run: Run): string {
  const { host } = run;
  const { folder: chosen, keep } = run.agent.artifacts ?? {};
  const folder = chosen ?? host.path.join(cacheFolder(host), "artifacts", toHex(host.codec.randomBytes(8)));
  try {
    host.fs.makeFolder(folder, chosen ? undefined : 0o700);
  } catch (error) {
    const fix = "Name another with --artifact-dir or artifacts.dir.";
    const reason = codeOf(error) === "EEXIST" ? "a file has that name" : reasonOf(error);
    throw new AxeError("config", `cannot make the artifacts folder ${folder}: ${reason}. ${fix}`);
  }
  if (!chosen) run.defer(() => (keep ? run.warn(`the artifacts are kept in ${folder}`) : removeScratch(host, folder)));
  return host.fs.realPath(folder);
}

/** Sorted by path. Links are left out. */
function filesIn(host: Host, folder: string): Map<string, FileInfo> {
  const files = new Map<string, FileInfo>();
  for (const path of host.fs.walk(folder, { maxDepth: 64, skip: [] }).files.sort()) {
    try {
      const info = host.fs.lstat(host.path.join(folder, path));
      if (info) files.set(path, info);
    } catch {
      // A command can leave a file that cannot be reached, and the run's result must not fail for it.
    }
  }
  return files;
}
