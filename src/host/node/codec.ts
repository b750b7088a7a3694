import { readUpTo } from "../../core/bytes.ts";
import type { Codec } from "../host.ts";
import { builtin } from "./builtin.ts";

export const codec: Codec = {
  sha256: (data) => builtin("node:crypto").createHash("sha256").update(data).digest(),
  hmacSha256: (key, data) => builtin("node:crypto").createHmac("sha256", key).update(data).digest(),
  encodeJson: (data) => Buffer.from(wellFormed(JSON.stringify(data))),
  toBase64: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64"),
  fromBase64: (text) => Buffer.from(text, "base64"),
  randomBytes: (count) => builtin("node:crypto").randomBytes(count),

  async decompress(format, bytes, limit) {
    const zlib = builtin("node:zlib");
    const options = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
    const inflater = format === "gzip" ? zlib.createGunzip(options) : zlib.createInflate(options);
    return (await readUpTo(inflater.end(bytes), limit)).bytes;
  },
};

/** Half of a surrogate pair is all that `JSON.stringify` writes as `\ud...`. */
function wellFormed(json: string): string {
  if (!json.includes("\\ud")) return json;
  return json.replace(/(\\\\)|\\ud\w{3}/g, (_, backslash?: string) => backslash ?? "\ufffd");
}
