import { messageOf } from "../../core/errors.ts";
import { MAX_FETCH_BYTES, MIB } from "../../core/limits.ts";
import type { ToolOutput } from "../../core/message.ts";
import type { Run } from "../../core/run.ts";
import { abbreviate } from "../../core/text.ts";
import type { Codec, HttpResponse } from "../../host/host.ts";
import { guardedGet } from "../../net/guarded-get.ts";
import { VERSION } from "../../version.ts";
import { readDocument } from "./document.ts";
import { within } from "./within.ts";

const SECONDS = 15;
const PART_LENGTH = 10_000;
const HEADERS = {
  "user-agent": `axe/${VERSION}`,
  accept: "text/markdown, text/html;q=0.9, */*;q=0.8",
  "accept-encoding": "gzip",
};

export function fetchUrl(
  { host, agent }: Run,
  { url, offset, signal }: { url: string; offset: number; signal: AbortSignal },
): Promise<ToolOutput> {
  return within({ action: `fetch ${abbreviate(url, 200)}`, seconds: SECONDS, signal }, async (signal) => {
    const found = await guardedGet(host, { url, allowedHosts: agent.allowedHosts, headers: HEADERS, signal });
    const { status } = found.response;
    const part = readPart(host.codec, found.response, offset, signal);
    // Relative links start from the last address.
    const moved = found.url.href === new URL(url).href ? "" : `\n\n[redirected to ${abbreviate(found.url.href, 2000)}]`;
    if (status >= 200 && status < 300) return { text: (await part) + moved };
    return { text: `HTTP ${status}\n${await part.catch(messageOf)}${moved}`, isError: true };
  });
}

async function readPart(codec: Codec, response: HttpResponse, offset: number, signal: AbortSignal): Promise<string> {
  const { text: source, isHtml, isCut } = await readDocument(codec, response);
  const wantedEnd = offset + PART_LENGTH;
  const text = isHtml ? await (await import("./html-text.ts")).htmlToText(source, wantedEnd, signal) : source;
  const end = characterStart(text, wantedEnd);
  const part = text.slice(characterStart(text, offset), end);

  const limit = `only the first ${MAX_FETCH_BYTES / MIB} MiB of this page can be read`;
  if (end < text.length) {
    return `${part}\n\n[truncated: call again with offset ${end} for more${isCut ? `; ${limit}` : ""}]`;
  }
  const empty = text ? `[offset ${offset} is past the end, which is at ${text.length}]` : "[the page has no text]";
  return (part || empty) + (isCut ? `\n\n[truncated: ${limit}]` : "");
}

/** Providers refuse half of a surrogate pair. */
function characterStart(text: string, index: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(index)) ? index - 1 : index;
}
