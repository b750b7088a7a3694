import type { Host } from "../host/host.ts";

/** Removes what commands have made. They may have made folders read-only, as Go does with its module cache. */
export function removeScratch(host: Host, path: string): void {
  try {
    host.fs.remove(path);
  } catch {
    unlock(host, path);
    host.fs.remove(path);
  }
}

function unlock(host: Host, path: string): void {
  if (host.fs.lstat(path)?.kind !== "folder") return;
  host.fs.chmod(path, 0o700);
  for (const { name, kind } of host.fs.list(path)) if (kind === "folder") unlock(host, host.path.join(path, name));
}
