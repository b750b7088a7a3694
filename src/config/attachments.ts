import type { ContextFile } from "../core/agent.ts";
import { looksBinary } from "../core/bytes.ts";
import { AxeError, reasonOf } from "../core/errors.ts";
import { inputTooLarge } from "../core/limits.ts";
import type { Media } from "../core/message.ts";
import { decodeText, withUnixLineEnds } from "../core/text.ts";
import type { Host } from "../host/host.ts";

/** A provider refuses a file whose stated type is wrong, so the type comes from its first bytes and not its name. */
const SIGNATURES: Readonly<Record<string, RegExp>> = {
  "image/png": /^\x89PNG\r\n/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "application/pdf": /^(\xef\xbb\xbf)?\s*%PDF-/,
};
const MEDIA_NAME = /\.(png|jpe?g|gif|webp|pdf)$/i;

export interface Attachments {
  readonly media: Media[];
  readonly texts: Pick<ContextFile, "path" | "text">[];
  readonly bytes: number;
}

/** Reads files to send with the user message. Together they may take `room` bytes. */
export function loadAttachments(host: Host, paths: readonly string[], room: number): Attachments {
  const { media, texts }: Omit<Attachments, "bytes"> = { media: [], texts: [] };
  let total = 0;
  for (const path of paths) {
    const bytes = readAttachment(host, path, room - total);
    total += bytes.length;
    const head = String.fromCharCode(...bytes.subarray(0, 16));
    const mediaType = Object.keys(SIGNATURES).find((type) => SIGNATURES[type]?.test(head));
    // The folders of an absolute path are this machine's, and a recording must not depend on them.
    const name = host.path.basename(path);
    if (mediaType) media.push({ mediaType, data: host.codec.toBase64(bytes), name });
    else texts.push({ path: host.path.isAbsolute(path) ? name : path, text: textOf(path, bytes) });
  }
  return { media, texts, bytes: total };
}

function readAttachment(host: Host, path: string, room: number): Uint8Array {
  let bytes: Uint8Array;
  try {
    bytes = host.fs.read(path, { length: room + 1 });
  } catch (error) {
    throw new AxeError("usage", `cannot attach ${path}: ${reasonOf(error)}. Name a file that you can read.`);
  }
  if (bytes.length > room) throw inputTooLarge(`the attachment ${path}`);
  return bytes;
}

function textOf(path: string, bytes: Uint8Array): string {
  const claimed = MEDIA_NAME.exec(path)?.[1]?.toUpperCase();
  if (claimed)
    throw new AxeError("usage", `cannot attach ${path}: it is not a ${claimed} file. Save or export it again.`);
  if (!looksBinary(bytes)) return withUnixLineEnds(decodeText(bytes));
  const kinds = "a PNG, JPEG, GIF or WebP image, a PDF, or UTF-8 text";
  throw new AxeError("usage", `cannot attach ${path}: it is not ${kinds}. Convert it to one of those.`);
}
