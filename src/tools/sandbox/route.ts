import { codeOf } from "../../core/errors.ts";
import type { Host } from "../../host/host.ts";

const MAX_STEPS = 4096;

export interface Route {
  /** Each link on the way, with its target. */
  readonly links: Map<string, string>;
  readonly end: string;
  /** `locked` means that the way stops early, at a folder which cannot be entered. */
  readonly state: "present" | "missing" | "locked";
}

/** Follows an absolute path name by name, as the kernel does. */
export function routeTo({ fs, path: paths }: Host, path: string): Route {
  const links = new Map<string, string>();
  const names = path.split("/");
  let end = "/";
  try {
    for (let steps = 0; names.length > 0 && steps < MAX_STEPS; steps += 1) {
      const entry = paths.join(end, names.shift() || ".");
      const target = fs.lstat(entry)?.kind === "link" ? fs.readLink(entry) : undefined;
      if (target === undefined) end = entry;
      else {
        links.set(entry, target);
        names.unshift(...target.split("/"));
        if (target.startsWith("/")) end = "/";
      }
    }
    return { links, end, state: names.length === 0 && fs.lstat(end) ? "present" : "missing" };
  } catch (error) {
    return { links, end, state: codeOf(error) === "EACCES" ? "locked" : "missing" };
  }
}
