import type { Codec } from "../host.ts";
import { shell } from "./shell.ts";

// QuickJS has these two methods of ES2026.
type WithBase64 = Uint8Array & { toBase64(): string };
const { fromBase64 } = Uint8Array as unknown as { fromBase64(text: string): Uint8Array };

export const codec: Codec = {
  sha256: shell.sha256,
  hmacSha256: shell.hmacSha256,
  encodeJson: shell.encodeJson,
  toBase64: (bytes) => (bytes as WithBase64).toBase64(),
  fromBase64(text) {
    try {
      return fromBase64(text);
    } catch {
      return fromBase64(whatNodeReads(text));
    }
  },
  randomBytes: shell.randomBytes,
  decompress: async (format, bytes, limit) => shell.decompress(format, bytes, limit),
};

/** Node takes the URL alphabet too, stops at the padding, and skips all else. */
function whatNodeReads(text: string): string {
  const digits = text
    .replaceAll("-", "+")
    .replaceAll("_", "/")
    .replace(/=.*|[^A-Za-z0-9+/]/gs, "");
  return digits.length % 4 === 1 ? digits.slice(0, -1) : digits;
}
