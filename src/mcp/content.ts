import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { tryParseJson } from "../core/json.ts";
import { MIB } from "../core/limits.ts";
import type { Media, ToolOutput } from "../core/message.ts";
import type { Secrets } from "../core/secrets.ts";
import { headBytes } from "../core/text.ts";

/** More would overflow almost any model's context, which fails the whole run. */
const MAX_TEXT_BYTES = MIB;

/** What the model gets of a tool's result. Each wire then leaves out, with a note, the media that it cannot carry. */
export function toToolOutput({ content, structuredContent, isError }: CallToolResult, secrets: Secrets): ToolOutput {
  const parts = content.map(toPart);
  const texts = parts.filter((part) => typeof part === "string");
  const media = parts.filter((part) => typeof part !== "string");
  if (structuredContent !== undefined && !repeats(structuredContent, texts, media)) {
    texts.push(JSON.stringify(structuredContent));
  }
  // Masked first, because a secret that the cut splits would no longer be recognised.
  const whole = secrets.redact(texts.join("\n"));
  const head = headBytes(whole, MAX_TEXT_BYTES);
  const cut = head.length < whole.length ? `\n[Cut at ${MAX_TEXT_BYTES / MIB} MiB. Ask for less at once.]` : "";
  return { text: head + cut, isError, ...(media.length > 0 && { media }) };
}

function toPart(block: ContentBlock): string | Media {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return { mediaType: block.mimeType.toLowerCase(), data: block.data };
    case "resource_link":
      return `[Link to ${block.name}: ${block.uri}]${block.description ? ` ${block.description}` : ""}`;
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return `[${resource.uri}]\n${resource.text}`;
      return { mediaType: resource.mimeType?.toLowerCase() ?? "application/octet-stream", data: resource.blob };
    }
  }
}

/** Servers repeat structured content for older clients: as JSON text, or as the one value that it wraps. */
function repeats(structured: unknown, texts: readonly string[], media: readonly Media[]): boolean {
  const json = JSON.stringify(structured);
  const values = Object.values(structured ?? {});
  const wraps = (text: string): boolean => values.length === 1 && values[0] === text;
  return (
    texts.some((text) => wraps(text) || JSON.stringify(tryParseJson(text)) === json) ||
    (values.length === 1 && media.some(({ data }) => data !== "" && json.includes(data)))
  );
}
