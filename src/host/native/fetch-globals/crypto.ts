import { toHex } from "../../../core/bytes.ts";
import { shell } from "../shell.ts";

/** `subtle` is missing: the packages use it only for OAuth, which axe does not offer. */
export const crypto = {
  getRandomValues<T extends ArrayBufferView>(target: T): T {
    new Uint8Array(target.buffer, target.byteOffset, target.byteLength).set(shell.randomBytes(target.byteLength));
    return target;
  },

  randomUUID(): string {
    const bytes = shell.randomBytes(16);
    bytes[6] = 0x40 | ((bytes[6] ?? 0) & 0x0f);
    bytes[8] = 0x80 | ((bytes[8] ?? 0) & 0x3f);
    return toHex(bytes).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  },
};
