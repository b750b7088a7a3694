import { shell } from "../shell.ts";
import { URLSearchParams, viewOfQuery } from "./url-search-params.ts";

/** In the order of `parts` in native/shell/src/urls.rs. */
const PARTS = "href protocol username password host hostname port pathname search hash origin".split(" ");

export class URL {
  declare href: string;
  declare search: string;
  #parts: string[];
  #searchParams: URLSearchParams | undefined;

  static {
    PARTS.forEach((part, index) => {
      Object.defineProperty(URL.prototype, part, {
        get(this: URL): string | undefined {
          return this.#parts[index];
        },
        set(this: URL, value: unknown): void {
          this.#parts = shell.changeUrl(this.href, part, String(value)) ?? refuse();
        },
      });
    });
  }

  constructor(input: unknown, base?: unknown) {
    this.#parts = parse(input, base) ?? refuse();
  }

  static canParse(input: unknown, base?: unknown): boolean {
    return parse(input, base) !== undefined;
  }

  static parse(input: unknown, base?: unknown): URL | null {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  get searchParams(): URLSearchParams {
    this.#searchParams ??= viewOfQuery(new URLSearchParams(), this);
    return this.#searchParams;
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }
}

function parse(input: unknown, base: unknown): string[] | undefined {
  return shell.parseUrl(String(input), base === undefined ? undefined : String(base));
}

function refuse(): never {
  throw Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL" });
}
