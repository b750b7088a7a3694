import type { Host } from "../../host/host.ts";

const MAX_LINKS = 40;

/** Where an absolute path leads, with no link left in it. Its end need not exist, and a dangling link is followed. */
export function followLinks(host: Host, path: string, linksLeft = MAX_LINKS): string {
  // Most paths in the guards' lists are missing, and asking first is much cheaper than a thrown error.
  if (linksLeft === 0 || host.path.dirname(path) === path || host.fs.stat(path)) return host.fs.realPath(path);
  const folder = followLinks(host, host.path.dirname(path), linksLeft);
  const entry = host.path.join(folder, host.path.basename(path));
  if (host.fs.lstat(entry)?.kind !== "link") return entry;
  return followLinks(host, host.path.resolve(folder, host.fs.readLink(entry)), linksLeft - 1);
}

/** For a path in one of the guards' own lists. One that cannot be followed leads nowhere else. */
export function followLinksIfPossible(host: Host, path: string): string {
  try {
    return followLinks(host, path);
  } catch {
    return path;
  }
}
