import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { sleep } from "../../core/abort.ts";
import { TextLayout } from "./text-layout.ts";

/** Characters of HTML between two looks at the clock and at how much text there is. */
const STEP = 64 * 1024;

/** The readable text of a page, or a start of it that is longer than `enough`. */
export async function htmlToText(html: string, enough: number, signal: AbortSignal): Promise<string> {
  const layout = new TextLayout();
  // The package's Parser keeps a stack that makes deep nesting quadratic. Its Tokenizer keeps none.
  const tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: true }, listenerFor(html, layout));
  for (let from = 0; from < html.length; ) {
    if (layout.length > enough) return layout.text();
    if (from > 0) await sleep(0, signal);
    const to = stepEnd(html, from);
    tokenizer.write(html.slice(from, to));
    from = to;
  }
  tokenizer.end();
  return layout.text();
}

/** A step never ends inside a character reference, since each piece of text is decoded by itself. */
function stepEnd(html: string, from: number): number {
  const end = from + STEP;
  return end + (/^[#\w]*;?/.exec(html.slice(end, end + 40))?.[0].length ?? 0);
}

/** The tokenizer reports places in the whole input, and this turns them into tags and text. */
function listenerFor(html: string, layout: TextLayout): TokenizerCallbacks {
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const ignore = (): void => {};
  let tag = "";
  let attribute = "";
  let attributes = { href: "", alt: "" };
  return {
    onopentagname(start, end) {
      tag = nameAt(start, end);
      attributes = { href: "", alt: "" };
    },
    onattribname(start, end) {
      attribute = nameAt(start, end);
    },
    onattribdata(start, end) {
      if (attribute === "href" || attribute === "alt") {
        attributes[attribute] += decodeHTMLAttribute(html.slice(start, end));
      }
    },
    onopentagend: () => layout.open(tag, attributes),
    onselfclosingtag() {
      layout.open(tag, attributes);
      // `<a href=x />` still opens a link, but a `<script/>` that stayed open would hide the whole page.
      if (tag !== "a") layout.close(tag);
    },
    onclosetag: (start, end) => layout.close(nameAt(start, end)),
    ontext(start, end) {
      // Input that ends inside a tag is reported as text from -1.
      if (start >= 0 && layout.isVisible) layout.write(decodeHTML(html.slice(start, end)));
    },
    onattribend: ignore,
    onattribentity: ignore,
    oncdata: ignore,
    oncomment: ignore,
    ondeclaration: ignore,
    onend: ignore,
    onprocessinginstruction: ignore,
    ontextentity: ignore,
  };
}
