import { toHex } from "../core/bytes.ts";
import { decodeText } from "../core/text.ts";
import type { Host } from "../host/host.ts";

/** `PID.START.RANDOM@PLACE`. All is in the name, so a claim is never seen half written. */
const CLAIM = /^([1-9]\d{0,8})\.(\d*)\.[0-9a-f]+@(.*)$/;

/** A file name that says which process this is, and that is never given again. */
export function newClaim(host: Host): string {
  const start = lookUp(host, host.pid)?.start ?? "";
  return `${host.pid}.${start}.${toHex(host.codec.randomBytes(8))}@${placeOf(host)}`;
}

/** What can be proved of a claim's owner from here. Undefined for a name that is no claim, such as `.DS_Store`. */
export function ownerState(host: Host, claim: string): "alive" | "dead" | "unknown" | undefined {
  const [, pid, start, place] = CLAIM.exec(claim) ?? [];
  if (!pid) return undefined;
  if (place !== placeOf(host)) return "unknown";
  if (!host.processes.isAlive(Number(pid))) return "dead";
  const found = lookUp(host, Number(pid));
  if (!found || !start) return "unknown";
  return found.start === start && !found.isZombie ? "alive" : "dead";
}

const places = new WeakMap<Host, string>();

/** Where a pid means the same process. Containers can share a host name, and so can machines. */
function placeOf(host: Host): string {
  let place = places.get(host);
  if (place === undefined) {
    const boot = fromProc(host, () => readProc(host, "sys/kernel/random/boot_id")).slice(0, 8);
    const namespace = fromProc(host, () => host.fs.readLink("/proc/self/ns/pid")).replace(/\D/g, "");
    place = `${host.hostname().slice(0, 64)}-${boot}-${namespace}`.replace(/[^\w-]/g, "_");
    places.set(host, place);
  }
  return place;
}

/** The start time tells a process from a later one with the same pid. */
function lookUp(host: Host, pid: number): { start: string; isZombie: boolean } | undefined {
  const stat = fromProc(host, () => readProc(host, `${pid}/stat`));
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, start] = [fields[0], fields[19]];
  return start ? { start, isZombie: state === "Z" } : undefined;
}

function readProc(host: Host, path: string): string {
  return decodeText(host.fs.read(`/proc/${path}`, { length: 1024 }));
}

/** Empty where there is no `/proc`, or where it hides the process. */
function fromProc(host: Host, read: () => string): string {
  try {
    return host.platform === "linux" ? read() : "";
  } catch {
    return "";
  }
}
