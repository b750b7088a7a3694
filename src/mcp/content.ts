import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { isObject, tryParseJson } from "../core/json.ts";
import { MIB } from "../core/limits.ts";
import type { Media, ToolOutput } from "../core/message.ts";
import type { Secrets } from "../core/secrets.ts";
import { headBytes, isBlank } from "../core/text.ts";

/** More would overflow almost any model's context, which fails the whole run. */
const MAX_TEXT_BYTES = MIB;

/** What the model gets of a tool's result. Each wire then leaves out, with a note, the media that it cannot carry. */
export function toToolOutput({ content, structuredContent, isError }: CallToolResult, secrets: Secrets): ToolOutput {
  const parts = content.flatMap(toParts);
  const texts = parts.filter((part) => typeof part === "string");
  const media = parts.filter((part) => typeof part !== "string");
  if (structuredContent !== undefined && !repeats(structuredContent, texts, media)) {
    texts.push(JSON.stringify(structuredContent));
  }
  // Not every wire has a flag for an error, so there the text is all that tells of one.
  if (isError && texts.every(isBlank)) texts.push("The tool failed and gave no reason.");
  // Masked first, because a secret that the cut splits would no longer be recognised.
  const whole = secrets.redact(texts.join("\n"));
  const head = headBytes(whole, MAX_TEXT_BYTES);
  const cut = head.length < whole.length ? `\n[Cut at ${MAX_TEXT_BYTES / MIB} MiB. Ask for less at once.]` : "";
  return { text: head + cut, isError, ...(media.length > 0 && { media }) };
}

function toParts(block: ContentBlock): (string | Media)[] {
  switch (block.type) {
    case "text":
      return [block.text];
    case "image":
    case "audio":
      return [toFile(block.data, block.mimeType)];
    case "resource_link":
      return [`[Link to ${block.name}: ${block.uri}]${block.description ? ` ${block.description}` : ""}`];
    case "resource": {
      const { resource } = block;
      return [`[${resource.uri}]`, "text" in resource ? resource.text : toFile(resource.blob, resource.mimeType)];
    }
  }
}

/** Providers take only a bare type, and an empty file makes them refuse the whole request. */
function toFile(data: string, mimeType = "application/octet-stream"): string | Media {
  const mediaType = mimeType.replace(/;.*/s, "").trim().toLowerCase();
  return data ? { mediaType, data } : `[An empty ${mediaType} file]`;
}

/** Servers repeat structured content for older clients: as JSON text, or as the one value that it wraps. */
function repeats(structured: unknown, texts: readonly string[], media: readonly Media[]): boolean {
  const json = JSON.stringify(structured);
  const values = isObject(structured) ? Object.values(structured) : [structured];
  const wraps = (text: string): boolean => values.length === 1 && values[0] === text;
  return (
    texts.some((text) => wraps(text) || JSON.stringify(tryParseJson(text)) === json) ||
    (values.length === 1 && media.some(({ data }) => json.includes(data)))
  );
}
