import type { FileKind, Host } from "../../host/host.ts";
import { followLinksIfPossible } from "../guard/links.ts";
import { accessAt, covers, outerFirst, type Policy, type Rule, rulesOf } from "./policy.ts";

/** Root keeps its capabilities unless they are dropped, and could undo the mounts with them. */
const ISOLATION = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];
/** Root needs no capability to write the kernel's settings. */
const KERNEL = ["--dev", "/dev", "--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys"];

/** The policy as arguments of `bwrap`, for the files as they are now. It makes no mount point in the user's folders. */
export function bubblewrapArguments(host: Host, policy: Policy): string[] {
  // Services listen in these, and a read-only mount does not stop a connection to a socket.
  const replaced = ["/run", "/tmp"].filter(
    (folder) => host.fs.lstat(folder)?.kind === "folder" && accessAt(policy, folder) !== "write",
  );
  const rules = rulesOf(policy).filter(({ path }) => path !== "/" && kindAt(host, path));
  const kept = keptPaths(host, policy, rules).filter((path) => replaced.some((folder) => covers(folder, path)));
  const isVisible = ({ path }: Rule): boolean =>
    !replaced.some((folder) => covers(folder, path)) || kept.some((folder) => covers(folder, path));
  const mounts = rules.filter((rule) => isVisible(rule) && changesAccess(host, policy, rule));
  const emptied = mounts.filter(({ path, access }) => access === "none" && kindAt(host, path) === "folder");

  function mount(rule: Rule): string[] {
    const { path, access } = rule;
    if (emptied.includes(rule)) return ["--tmpfs", path];
    // An empty file, because some package managers stop at settings that they may not read.
    if (access === "none") return ["--ro-bind", policy.scratch?.emptyFile ?? "/dev/null", path];
    return [access === "write" ? "--bind" : "--ro-bind", path, path];
  }
  const temp = policy.scratch?.temp;
  return [
    ...ISOLATION,
    ...(policy.network ? ["--share-net"] : []),
    ...mount({ path: "/", access: accessAt(policy, "/") }),
    ...KERNEL,
    ...replaced.flatMap((folder) => (temp && folder === "/tmp" ? ["--bind", temp, folder] : ["--tmpfs", folder])),
    ...kept.flatMap((path) => mount({ path, access: "read" })),
    ...[...mounts, ...pinsFor(host, policy, mounts)].sort(outerFirst).flatMap(mount),
    ...emptied.flatMap(({ path }) => ["--remount-ro", path]),
    "--",
  ];
}

/**
 * What has to show through `/run` and `/tmp`. In `/tmp` that is a whole top folder: the command can write to the
 * private `/tmp`, and could swap a parent of a deeper mount point for a link.
 */
function keptPaths(host: Host, policy: Policy, rules: readonly Rule[]): string[] {
  const open = rules.filter(({ access }) => access !== "none").map(({ path }) => path);
  const paths = [...policy.needed, ...open, followLinksIfPossible(host, "/etc/resolv.conf")];
  const tops = new Set(paths.flatMap((path) => /^\/tmp\/[^/]+|^\/run\/.+/.exec(path) ?? []));
  const present = [...tops].filter((path) => kindAt(host, followLinksIfPossible(host, path)));
  return present.filter((path) => !present.some((other) => other !== path && covers(other, path)));
}

function changesAccess(host: Host, policy: Policy, { path, access }: Rule): boolean {
  return access === "write" || access !== accessAt(policy, host.path.dirname(path));
}

/** Renaming a parent would carry a mount away and free its path. A folder mounted on itself cannot be renamed. */
function pinsFor(host: Host, policy: Policy, mounts: readonly Rule[]): Rule[] {
  const parents = new Set(mounts.map(({ path }) => host.path.dirname(path)));
  for (const path of parents) parents.add(host.path.dirname(path));
  for (const path of ["/", ...mounts.map(({ path }) => path)]) parents.delete(path);
  return [...parents].filter((path) => accessAt(policy, path) === "write").map((path) => ({ path, access: "write" }));
}

/** Nothing if the path is gone or out of reach, or if a link has come into it since the policy was made. */
function kindAt({ fs }: Host, path: string): FileKind | undefined {
  try {
    const kind = fs.lstat(path)?.kind;
    return kind && fs.realPath(path) === path ? kind : undefined;
  } catch {
    return undefined;
  }
}
