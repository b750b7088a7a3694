import { AxeError, codeOf, reasonOf } from "../core/errors.ts";
import type { Host } from "../host/host.ts";

/** Creates a file and its folders. It never overwrites: if the name is taken, it gives false. */
export function createFile(host: Host, file: string, text: string, mode?: number): boolean {
  try {
    host.fs.makeFolder(host.path.dirname(file));
    host.fs.write(file, text, { exclusive: true, mode });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST" && host.fs.lstat(file)) return false;
    throw new AxeError("storage", `cannot create ${file}: ${reasonOf(error)}. Make that folder writable.`);
  }
}
