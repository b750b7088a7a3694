// bwrap exits, and its pipes close, a moment before the kernel kills what is left inside. In that moment a daemon could
// still make a protected path, after the last look for one. The sandbox's first process ends only after all the others.
import type { Host } from "../../host/host.ts";
import { lookUpProcess } from "../../storage/proc.ts";

const REPORT = /^\{\s*"child-pid": (\d+)[^}]*\}\n/;
/** A process that is stuck in the kernel, as on a dead network disk, must not hold up the run. */
const PATIENCE_MS = 5000;

/** Has bwrap name that first process on stderr, before anything else can write there. It closes the copy it is given. */
export function reportingLauncher(bwrap: string): string[] {
  return ["/bin/sh", "-c", 'exec "$0" --info-fd 3 "$@" 3>&2', bwrap];
}

/** Waits for the end of the sandbox that a launcher's stderr names, if it names one. Gives the rest of that text. */
export async function untilSandboxEnds(host: Host, stderr: string): Promise<string> {
  const [report = "", pid] = REPORT.exec(stderr) ?? [];
  const deadline = host.now() + PATIENCE_MS;
  while (pid && lookUpProcess(host, Number(pid))?.isZombie === false && host.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  return stderr.slice(report.length);
}
