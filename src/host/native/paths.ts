import type { Paths } from "../host.ts";

/** A share (`\\server\share`), a drive or neither, then the separator that makes the path absolute. */
const WINDOWS_ROOT = /^(?:[\\/]{2}[^\\/]+[\\/]+[^\\/]+|[a-z]:)?[\\/]?/i;

/** The part of `node:path` that axe uses. */
export function createPaths(isWindows: boolean, cwd: () => string): Paths {
  const sep = isWindows ? "\\" : "/";
  const unify = (path: string): string => (isWindows ? path.replaceAll("/", sep) : path);
  const fold = (name = ""): string => (isWindows ? name.toLowerCase() : name);
  const rootOf = (path: string): string =>
    isWindows ? (WINDOWS_ROOT.exec(path)?.[0] ?? "") : path.startsWith("/") ? "/" : "";
  const isAbsolute = (path: string): boolean => (isWindows ? unify(rootOf(path)).includes(sep) : path[0] === "/");
  const deviceOf = (path: string): string => unify(rootOf(path)).replace(/\\$|^\/$/, "");

  /** A POSIX path that is absolute and has nothing to tidy. Most are, and an interpreter parses slowly. */
  function isTidy(path: string): boolean {
    const ended = `${path}/`;
    return !isWindows && path[0] === "/" && !ended.includes("//") && !ended.includes("/./") && !ended.includes("/../");
  }

  function parse(path: string): { root: string; names: string[] } {
    const root = rootOf(path);
    const isRooted = isAbsolute(root);
    const names: string[] = [];
    for (const name of unify(path.slice(root.length)).split(sep)) {
      if (name === "" || name === ".") continue;
      if (name !== "..") names.push(name);
      else if (names.length > 0 && names.at(-1) !== "..") names.pop();
      else if (!isRooted) names.push(name);
    }
    return { root: isWindows && isRooted ? deviceOf(root) + sep : root, names };
  }

  function join(...parts: string[]): string {
    const joined = parts.join(sep);
    if (parts[0] && isTidy(joined)) return joined;
    const [first = "", ...rest] = parts.filter((part) => part !== "").map(unify);
    // Two separators at the start would turn the next names into a share.
    const path = rest.reduce((left, right) => (left === sep ? sep + trimStart(right) : left + sep + right), first);
    const { root, names } = parse(path);
    if (names.length === 0 && isAbsolute(root)) return root;
    // On Windows, `a\..\C:` must not turn into the drive.
    const start = isWindows && !root && /:(\\|$)/.test(path) ? `.${sep}` : root;
    return start + (names.join(sep) || ".") + (path.endsWith(sep) ? sep : "");
  }

  function trimStart(path: string): string {
    return path.startsWith(sep) ? trimStart(path.slice(1)) : path;
  }

  /** Where `next` leads from the absolute path `from`. */
  function follow(from: string, next: string): string {
    if (!isWindows) return isAbsolute(next) ? next : `${from}/${next}`;
    const device = deviceOf(next);
    const rest = next.slice(rootOf(next).length);
    const staysBelow = !isAbsolute(next) && (!device || fold(device) === fold(deviceOf(from)));
    return `${staysBelow ? from : device || deviceOf(from)}${sep}${rest}`;
  }

  function locate(...parts: string[]): { root: string; names: string[] } {
    if (parts.length === 1 && parts[0] && isTidy(parts[0])) return { root: sep, names: parts[0].slice(1).split(sep) };
    const needsCwd = isWindows || !parts.some(isAbsolute);
    return parse(parts.reduce(follow, needsCwd ? cwd() : sep));
  }

  function resolve(...parts: string[]): string {
    const joined = parts.join(sep);
    if (parts[0] && isTidy(joined)) return joined;
    const { root, names } = locate(...parts);
    return root + names.join(sep);
  }

  function relative(fromPath: string, toPath: string): string {
    if (toPath.startsWith(`${fromPath}/`) && fromPath && isTidy(toPath)) return toPath.slice(fromPath.length + 1);
    const [from, to] = [locate(fromPath), locate(toPath)];
    if (fold(from.root) !== fold(to.root)) return to.root + to.names.join(sep);
    let shared = 0;
    while (shared < from.names.length && fold(from.names[shared]) === fold(to.names[shared])) shared++;
    return [...from.names.slice(shared).fill(".."), ...to.names.slice(shared)].join(sep);
  }

  /** The folder and the last name, as they are written. */
  function split(path: string): [string, string] {
    const root = rootOf(path);
    const unified = unify(path);
    let end = path.length;
    while (end > root.length && unified[end - 1] === sep) end--;
    const cut = unified.lastIndexOf(sep, end - 1);
    if (cut < root.length) return [root || ".", path.slice(root.length, end)];
    return [path.slice(0, cut), path.slice(cut + 1, end)];
  }

  return {
    sep,
    delimiter: isWindows ? ";" : ":",
    join,
    resolve,
    relative,
    dirname: (path) => split(path)[0],
    basename: (path) => split(path)[1],
    isAbsolute,
  };
}
