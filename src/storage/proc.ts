import { decodeText } from "../core/text.ts";
import type { Host } from "../host/host.ts";

/** The start time tells a process from a later one with the same pid. */
export function lookUpProcess(host: Host, pid: number): { start: string; isZombie: boolean } | undefined {
  const stat = fromProc(host, () => readProc(host, `${pid}/stat`));
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, start] = [fields[0], fields[19]];
  return start ? { start, isZombie: state === "Z" } : undefined;
}

export function readProc(host: Host, path: string): string {
  return decodeText(host.fs.read(`/proc/${path}`, { length: 1024 }));
}

/** Empty where there is no `/proc`, or where it hides the process. */
export function fromProc(host: Host, read: () => string): string {
  try {
    return host.platform === "linux" ? read() : "";
  } catch {
    return "";
  }
}
