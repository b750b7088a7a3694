import { AxeError, reasonOf } from "../core/errors.ts";
import { MIB } from "../core/limits.ts";
import type { Host } from "../host/host.ts";

/** Reads a file that configures axe. A BOM and the kind of line end change nothing. */
export function readConfigText(host: Host, file: string, limit: number): string {
  const bytes = readBytes(host, file, limit + 1);
  if (bytes.length > limit) {
    throw new AxeError("limit", `${file} is over the limit of ${limit / MIB} MiB for this kind of file. Shorten it.`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new AxeError("config", `${file} is not UTF-8 text. Save it with the encoding UTF-8.`);
  }
}

function readBytes(host: Host, file: string, length: number): Uint8Array {
  try {
    return host.fs.read(file, { length });
  } catch (error) {
    throw new AxeError("config", `cannot read ${file}: ${reasonOf(error)}. Check the path and its permissions.`);
  }
}

/** The file with this name in a folder, in whatever letter case it was saved. */
export function findFile(host: Host, folder: string, name: string): string | undefined {
  const isFile = (candidate: string): boolean => host.fs.stat(host.path.join(folder, candidate))?.kind === "file";
  if (host.fs.stat(folder)?.kind !== "folder") return undefined;
  if (isFile(name)) return host.path.join(folder, name);
  const names = host.fs.list(folder).map((entry) => entry.name);
  const match = names.sort().find((other) => other.toLowerCase() === name.toLowerCase() && isFile(other));
  return match && host.path.join(folder, match);
}
