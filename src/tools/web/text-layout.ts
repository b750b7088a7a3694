const HIDDEN = setOf("script style template iframe noembed noframes");
const PARAGRAPHS = setOf("title h1 h2 h3 h4 h5 h6 p pre blockquote table figure hr");
const LINES = setOf(
  "br li tr dt dd div ul ol dl main article section aside nav header footer form details summary caption " +
    "figcaption address fieldset legend option textarea",
);

function setOf(names: string): ReadonlySet<string> {
  return new Set(names.split(" "));
}

/**
 * Lays tags and text out in the manner of Markdown. Breaks, markers and links wait for the next text, so that empty
 * elements leave nothing. No stack of elements is kept, so nesting costs nothing and tags need not balance.
 */
export class TextLayout {
  length = 0;
  readonly #pieces: string[] = [];
  #hidden: { readonly tag: string; depth: number } | undefined;
  #lineBreaks = 0;
  /** What parts the next text from the last, if they share a line. */
  #gap = "";
  #marker = "";
  #link: { readonly href: string; hasText: boolean } | undefined;
  #code: { hasText: boolean } | undefined;

  get isVisible(): boolean {
    return !this.#hidden;
  }

  open(tag: string, { href, alt }: { href: string; alt: string }): void {
    if (HIDDEN.has(tag)) this.#hidden ??= { tag, depth: 0 };
    if (this.#hidden) {
      if (tag === this.#hidden.tag) this.#hidden.depth += 1;
      return;
    }
    this.#breakAround(tag);
    if (tag === "a") this.#startLink(href.trim());
    else if (tag === "img") this.write(alt && ` ${alt} `);
    else if (tag === "li") this.#marker = "- ";
    else if (tag === "td" || tag === "th") this.#gap = " | ";
    else if (tag === "pre") this.#code ??= { hasText: false };
    else if (tag === "br" && this.#code) this.write("\n");
    else if (/^h[1-6]$/.test(tag)) this.#marker = `${"#".repeat(Number(tag[1]))} `;
  }

  close(tag: string): void {
    if (this.#hidden) {
      if (tag === this.#hidden.tag && --this.#hidden.depth === 0) this.#hidden = undefined;
      return;
    }
    if (tag === "a") this.#endLink();
    else if (tag === "pre") this.#endCode();
    else if (/^(li|h[1-6])$/.test(tag)) this.#marker = "";
    this.#breakAround(tag);
  }

  write(text: string): void {
    if (this.#code) {
      this.#writeCode(this.#code, text.replaceAll("\r", ""));
      return;
    }
    const spaced = text.replace(/\s{2,}|[^\S ]/g, " ");
    const words = spaced.trim();
    if (spaced.startsWith(" ")) this.#gap ||= " ";
    if (!words) return;
    this.#settle();
    if (this.#link?.hasText === false) {
      this.#link.hasText = true;
      this.#push("[");
    }
    this.#push(words);
    if (spaced.endsWith(" ")) this.#gap = " ";
  }

  text(): string {
    this.#endLink();
    this.#endCode();
    return this.#pieces.join("");
  }

  #breakAround(tag: string): void {
    const wanted = PARAGRAPHS.has(tag) ? 2 : LINES.has(tag) ? 1 : 0;
    if (!this.#code?.hasText) this.#lineBreaks = Math.max(this.#lineBreaks, wanted);
  }

  #settle(): void {
    if (this.length > 0) this.#push("\n".repeat(this.#lineBreaks) || this.#gap);
    this.#push(this.#marker);
    this.#lineBreaks = 0;
    this.#gap = "";
    this.#marker = "";
  }

  #startLink(href: string): void {
    this.#endLink();
    if (href && !/^(#|javascript:|data:)/i.test(href)) this.#link = { href, hasText: false };
  }

  #endLink(): void {
    if (this.#link?.hasText) this.#push(`](${this.#link.href})`);
    this.#link = undefined;
  }

  #writeCode(code: { hasText: boolean }, text: string): void {
    if (!code.hasText) {
      this.#settle();
      this.#push(text.startsWith("\n") ? "```" : "```\n");
    }
    code.hasText = true;
    this.#push(text);
  }

  #endCode(): void {
    if (this.#code?.hasText) this.#push(this.#pieces.at(-1)?.endsWith("\n") ? "```" : "\n```");
    this.#code = undefined;
  }

  #push(piece: string): void {
    if (piece) this.#pieces.push(piece);
    this.length += piece.length;
  }
}
