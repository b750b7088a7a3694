import { shell } from "../shell.ts";

type Pair = [name: string, value: string];

interface Owner {
  search: string;
}

/** Has the parameters read and change a URL's query instead of their own. */
export let viewOfQuery: (parameters: URLSearchParams, url: Owner) => URLSearchParams;

export class URLSearchParams {
  #owner: Owner = { search: "" };

  static {
    viewOfQuery = (parameters, url): URLSearchParams => {
      parameters.#owner = url;
      return parameters;
    };
  }

  constructor(init: string | Iterable<Pair> | Record<string, string> = "") {
    if (typeof init === "string") this.#owner.search = init;
    else this.#store(Symbol.iterator in init ? [...init] : Object.entries(init));
  }

  #pairs(): Pair[] {
    return shell.parseQuery(this.#owner.search.replace(/^\?/, ""));
  }

  #store(pairs: Pair[]): void {
    this.#owner.search = serialize(pairs);
  }

  get size(): number {
    return this.#pairs().length;
  }

  get(name: string): string | null {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name: string): string[] {
    return this.#pairs().flatMap((pair) => (pair[0] === name ? pair[1] : []));
  }

  has(name: string): boolean {
    return this.get(name) !== null;
  }

  append(name: string, value: string): void {
    this.#store([...this.#pairs(), [name, value]]);
  }

  set(name: string, value: string): void {
    const pairs = this.#pairs();
    const first = pairs.findIndex((pair) => pair[0] === name);
    this.#store(pairs.filter((pair) => pair[0] !== name).toSpliced(first < 0 ? pairs.length : first, 0, [name, value]));
  }

  delete(name: string): void {
    this.#store(this.#pairs().filter((pair) => pair[0] !== name));
  }

  sort(): void {
    this.#store(this.#pairs().sort(([a], [b]) => Number(a > b) - Number(a < b)));
  }

  forEach(visit: (value: string, name: string) => void): void {
    for (const [name, value] of this) visit(value, name);
  }

  keys(): IterableIterator<string> {
    return Array.from(this, (pair) => pair[0]).values();
  }

  values(): IterableIterator<string> {
    return Array.from(this, (pair) => pair[1]).values();
  }

  entries(): IterableIterator<Pair> {
    return this.#pairs().values();
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return serialize(this.#pairs());
  }
}

function serialize(pairs: Pair[]): string {
  return pairs.map((pair) => pair.map((part) => shell.encodeQueryPart(String(part))).join("=")).join("&");
}
