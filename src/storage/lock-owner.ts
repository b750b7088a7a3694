import { toHex } from "../core/bytes.ts";
import type { Host } from "../host/host.ts";
import { fromProc, lookUpProcess, readProc } from "./proc.ts";

/** `PID.START.RANDOM@PLACE`. All is in the name, so a claim is never seen half written. */
const CLAIM = /^([1-9]\d{0,8})\.(\d*)\.[0-9a-f]+@(.*)$/;

/** A file name that says which process this is, and that is never given again. */
export function newClaim(host: Host): string {
  const start = lookUpProcess(host, host.pid)?.start ?? "";
  return `${host.pid}.${start}.${toHex(host.codec.randomBytes(8))}@${placeOf(host)}`;
}

/** What can be proved of a claim's owner from here. Undefined for a name that is no claim, such as `.DS_Store`. */
export function ownerState(host: Host, claim: string): "alive" | "dead" | "unknown" | undefined {
  const [, pid, start, place] = CLAIM.exec(claim) ?? [];
  if (!pid) return undefined;
  if (place !== placeOf(host)) return "unknown";
  if (!host.processes.isAlive(Number(pid))) return "dead";
  const found = lookUpProcess(host, Number(pid));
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
