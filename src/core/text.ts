const decoder = new TextDecoder();
const encoder = new TextEncoder();

/** Drops a BOM, and turns invalid bytes into U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function encodeText(text: string): Uint8Array {
  return encoder.encode(text);
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

export function withUnixLineEnds(text: string): string {
  return text.includes("\r") ? text.replaceAll("\r\n", "\n") : text;
}

/** The longest start of `text` that fits in `limit` bytes of UTF-8. */
export function headBytes(text: string, limit: number): string {
  if (text.length * 3 <= limit) return text;
  return text.slice(0, encoder.encodeInto(text.slice(0, limit + 1), new Uint8Array(limit)).read);
}

/** At most `limit` characters, then `...` if any were cut. */
export function abbreviate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = Array.from(text.slice(0, 2 * limit))
    .slice(0, limit)
    .join("");
  return head.length === text.length ? text : `${head}...`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A Markdown code block that its content cannot close. */
export function fenced(text: string, language = ""): string {
  let longest = 2;
  if (text.includes("```")) for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`;
}
