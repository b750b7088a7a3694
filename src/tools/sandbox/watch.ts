// A mount can protect neither a link nor a path that does not exist, and a placeholder would get in the way of real
// work. So those paths are watched while a command runs, and what appears there is moved away.
import { cacheFolder } from "../../config/folders.ts";
import { toHex } from "../../core/bytes.ts";
import { reasonOf } from "../../core/errors.ts";
import type { Run } from "../../core/run.ts";
import type { Host } from "../../host/host.ts";
import { accessAt, type Policy } from "./policy.ts";
import { type Route, routeFinder } from "./route.ts";

const INTERVAL_MS = 50;

interface Watch {
  readonly before: Route;
  watchers: number;
}

/** Shared, so that a command does not take what a running one has just made for the user's own. */
const watches = new Map<string, Watch>();

/** Calls `stop` as soon as a protected path is made. Call the result after the command: it gives what was moved. */
export function watchProtected(run: Run, policy: Policy, stop: () => void): () => string[] {
  const { host } = run;
  const isWritable = (entry: string): boolean => accessAt(policy, host.path.dirname(entry)) === "write";
  const mine = new Map<string, Watch>();
  const routeAtStart = routeFinder(host);
  for (const path of policy.protectedPaths) {
    const watch = watches.get(path) ?? { before: routeAtStart(path), watchers: 0 };
    const { links, end, state } = watch.before;
    if (![...links.keys(), ...(state === "missing" ? [end] : [])].some(isWritable) || accessAt(policy, end) === "write")
      continue;
    watch.watchers += 1;
    for (const map of [watches, mine]) map.set(path, watch);
  }

  function intruderOn({ links, end, state }: Route, { before }: Watch): string | undefined {
    const newLinks = [...links.keys()].filter((link) => links.get(link) !== before.links.get(link));
    const isNew = state === "present" && !(before.state === state && before.end === end);
    return [...newLinks, ...(isNew ? [end] : [])].find(isWritable);
  }
  const timer = setInterval(() => {
    const routeTo = routeFinder(host);
    if ([...mine].some(([path, watch]) => intruderOn(routeTo(path), watch))) stop();
  }, INTERVAL_MS);

  return () => {
    clearInterval(timer);
    let routeTo = routeFinder(host);
    return [...mine].flatMap(([path, watch]) => {
      if (--watch.watchers === 0) watches.delete(path);
      while (unlockWay(host, policy, routeTo(path))) routeTo = routeFinder(host);
      const intruder = intruderOn(routeTo(path), watch);
      if (!intruder) return [];
      run.warn(`the protected path ${intruder} was made while a command ran. ${moveAway(host, intruder)}`);
      routeTo = routeFinder(host);
      return [intruder];
    });
  };
}

/** A command could otherwise hide what it made, by taking the permissions off a folder above it. */
function unlockWay(host: Host, policy: Policy, { end, state }: Route): boolean {
  return state === "locked" && accessAt(policy, end) === "write" && unlock(host, end);
}

/** Whether the folder's owner lacked a right and now has it. */
function unlock({ fs }: Host, folder: string): boolean {
  const rights = (): number => fs.stat(folder)?.mode ?? 0o700;
  try {
    if ((rights() & 0o700) === 0o700) return false;
    fs.chmod(folder, rights() | 0o700);
    return (rights() & 0o700) === 0o700;
  } catch {
    return false;
  }
}

/** Never deletes, because it may have been the user who made it. */
function moveAway(host: Host, path: string): string {
  const name = `${host.path.basename(path)}.blocked-${toHex(host.codec.randomBytes(4))}`;
  let reason = "";
  unlock(host, host.path.dirname(path));
  // The cache may be on another disk.
  for (const folder of [host.path.join(cacheFolder(host), "blocked"), host.path.dirname(path)]) {
    try {
      host.fs.makeFolder(folder, 0o700);
      host.fs.rename(path, host.path.join(folder, name));
      return `It is now ${host.path.join(folder, name)}`;
    } catch (error) {
      reason = reasonOf(error);
    }
  }
  return `It could not be moved (${reason}). Remove it before you run git or axe there.`;
}
