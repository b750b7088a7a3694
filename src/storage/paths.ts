import type { Host } from "../host/host.ts";

/** Whether `path` is `folder` or lies under it. Both are absolute; links are not resolved. */
export function isWithin(host: Host, folder: string, path: string): boolean {
  const relative = host.path.relative(folder, path);
  return relative !== ".." && !relative.startsWith(`..${host.path.sep}`) && !host.path.isAbsolute(relative);
}
