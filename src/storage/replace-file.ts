import { toHex } from "../core/bytes.ts";
import type { Data, Host } from "../host/host.ts";

/**
 * Writes a file so that a reader, or a kill, sees all of the old content or all of the new.
 * An existing file keeps its mode, and a link to it stays a link.
 */
export function replaceFile(host: Host, path: string, data: Data, options: { mode?: number } = {}): void {
  const { fs } = host;
  const existing = fs.stat(path);
  const target = existing ? fs.realPath(path) : path;
  const folder = host.path.dirname(target);
  const draft = host.path.join(folder, `.axe-${toHex(host.codec.randomBytes(8))}.tmp`);
  fs.makeFolder(folder);
  try {
    fs.write(draft, data, { mode: existing?.mode ?? options.mode, exclusive: true, durable: true });
    if (existing) fs.chmod(draft, existing.mode);
    fs.rename(draft, target);
  } catch (error) {
    if (fs.lstat(draft)) fs.remove(draft);
    throw error;
  }
}
