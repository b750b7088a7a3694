import { codeOf } from "../../core/errors.ts";
import type { Host } from "../../host/host.ts";

const MAX_STEPS = 4096;

export interface Route {
  /** Each link on the way, with its target. */
  readonly links: ReadonlyMap<string, string>;
  readonly end: string;
  /** `locked` means that the way stops early, at a folder which cannot be entered. */
  readonly state: "present" | "missing" | "locked";
}

const ROOT: Route = { links: new Map(), end: "/", state: "present" };

/** Follows absolute paths as the kernel does. It looks at each folder once, so make a new one when files may change. */
export function routeFinder(host: Host): (path: string) => Route {
  const known = new Map([["", ROOT]]);
  return function routeTo(path): Route {
    let route = known.get(path);
    if (route) return route;
    const cut = path.lastIndexOf("/");
    const parent = routeTo(path.slice(0, cut));
    route = parent.state === "present" ? follow(host, parent, path.slice(cut + 1)) : follow(host, ROOT, path);
    known.set(path, route);
    return route;
  };
}

function follow({ fs, path: paths }: Host, from: Route, path: string): Route {
  const links = new Map(from.links);
  const names = path.split("/");
  let { end } = from;
  let isPresent = true;
  try {
    for (let steps = 0; names.length > 0 && steps < MAX_STEPS; steps += 1) {
      const entry = paths.join(end, names.shift() || ".");
      const kind = fs.lstat(entry)?.kind;
      isPresent = kind !== undefined;
      if (kind !== "link") end = entry;
      else {
        const target = fs.readLink(entry);
        links.set(entry, target);
        names.unshift(...target.split("/"));
        if (target.startsWith("/")) end = "/";
      }
    }
    return { links, end, state: names.length === 0 && isPresent ? "present" : "missing" };
  } catch (error) {
    return { links, end, state: codeOf(error) === "EACCES" ? "locked" : "missing" };
  }
}
