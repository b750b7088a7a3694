import { looksBinary, readUpTo } from "../../core/bytes.ts";
import { messageOf } from "../../core/errors.ts";
import { MAX_FETCH_BYTES } from "../../core/limits.ts";
import { abbreviate, decodeText } from "../../core/text.ts";
import type { Codec, HttpResponse } from "../../host/host.ts";

const BINARY_TYPE = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip|wasm)$)/;
/** How far into a page its own `<meta charset>` is looked for. */
const HEAD_BYTES = 4096;

export interface WebDocument {
  readonly text: string;
  readonly isHtml: boolean;
  /** It goes on past the limit of bytes. */
  readonly isCut: boolean;
}

/** A response's body as text, unpacked and in its declared charset. Throws if it is binary. */
export async function readDocument(codec: Codec, response: HttpResponse): Promise<WebDocument> {
  const contentType = response.headers["content-type"]?.toLowerCase() ?? "";
  const type = /[^\s;,]+/.exec(contentType)?.[0] ?? "";
  const notText = `it is binary (${abbreviate(type, 100) || "no content type"}), and only text can be read`;
  if (BINARY_TYPE.test(type)) throw new Error(notText);

  const { bytes, isCut } = await readBody(codec, response);
  const head = decodeText(bytes.subarray(0, HEAD_BYTES));
  const isHtml = type ? /^(text\/html|application\/xhtml\+xml)$/.test(type) : /^\s*<(!doctype html|html)/i.test(head);
  const decoder = decoderFor([bomOf(bytes), charsetIn(contentType), charsetInMarkup(head, isHtml)]);
  if (looksBinary(bytes) && !decoder.encoding.startsWith("utf-16")) throw new Error(notText);
  // Streaming drops a character that the limit cut in two. Without it, Node 20 also misreads Windows-1252.
  return { text: decoder.decode(bytes, { stream: true }), isHtml, isCut };
}

async function readBody(codec: Codec, { headers, body }: HttpResponse): Promise<{ bytes: Uint8Array; isCut: boolean }> {
  const { bytes, overflowed } = await readUpTo(body, MAX_FETCH_BYTES);
  const coding = headers["content-encoding"]?.toLowerCase().replace(/^x-/, "") || "identity";
  if (coding === "identity" || bytes.length === 0) return { bytes, isCut: overflowed };
  if (coding !== "gzip" && coding !== "deflate") {
    throw new Error(`it is compressed as "${abbreviate(coding, 100)}", and only gzip and deflate can be read`);
  }
  const plain = await codec.decompress(coding, bytes, MAX_FETCH_BYTES + 1).catch((error: unknown) => {
    throw new Error(`its ${coding} data is damaged (${messageOf(error)})`);
  });
  return { bytes: plain.subarray(0, MAX_FETCH_BYTES), isCut: overflowed || plain.length > MAX_FETCH_BYTES };
}

/** As in a browser, the first label that names an encoding holds. */
function decoderFor(labels: (string | undefined)[]): InstanceType<typeof TextDecoder> {
  for (const label of labels) {
    try {
      if (label) return new TextDecoder(label);
    } catch {}
  }
  return new TextDecoder();
}

function bomOf([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return "utf-8";
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}

function charsetIn(text: string): string | undefined {
  return /(?:charset|encoding)\s*=\s*["']?([\w.:-]+)/i.exec(text)?.[1];
}

function charsetInMarkup(head: string, isHtml: boolean): string | undefined {
  const tags = head.match(isHtml ? /^<\?xml[^<>]*|<meta[^<>]*/gi : /^<\?xml[^<>]*/);
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return charsetIn(tags?.join(" ") ?? "")?.replace(/^utf-16.*/i, "utf-8");
}
