// The polyfills on npm either have no streamed body or need Node.
import { Headers } from "headers-polyfill";
import { ReadableStream } from "web-streams-polyfill";
import { readUpTo } from "../../../core/bytes.ts";
import { decodeText, encodeText } from "../../../core/text.ts";

type Content = ReadableStream<Uint8Array> | Uint8Array | string | null | undefined;
type HeadersInit = ConstructorParameters<typeof Headers>[0];

class Message {
  body: ReadableStream<Uint8Array> | null;
  bodyUsed = false;
  readonly headers: Headers;

  constructor(content: Content, headers: HeadersInit) {
    const data = typeof content === "string" ? encodeText(content) : content;
    this.body = data instanceof Uint8Array ? ReadableStream.from([data]) : (data ?? null);
    this.headers = new Headers(headers);
  }

  async bytes(): Promise<Uint8Array> {
    if (!this.body) return new Uint8Array();
    if (this.bodyUsed) throw new TypeError("Body has already been read");
    this.bodyUsed = true;
    return (await readUpTo(this.body, Number.POSITIVE_INFINITY)).bytes;
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).slice().buffer;
  }

  async text(): Promise<string> {
    return decodeText(await this.bytes());
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  protected copyBody(): Content {
    const [kept, copy] = this.body?.tee() ?? [null, null];
    this.body = kept;
    return copy;
  }
}

export class Response extends Message {
  readonly type = "default";
  readonly url = "";
  readonly redirected = false;
  readonly status: number;
  readonly statusText: string;
  readonly ok: boolean;

  constructor(content?: Content, init: { status?: number; statusText?: string; headers?: HeadersInit } = {}) {
    super(content, init.headers);
    this.status = init.status ?? 200;
    this.statusText = init.statusText ?? "";
    this.ok = this.status >= 200 && this.status < 300;
  }

  clone(): Response {
    return new Response(this.copyBody(), { status: this.status, statusText: this.statusText, headers: this.headers });
  }
}

export class Request extends Message {
  readonly url: string;
  readonly method: string;
  readonly signal: AbortSignal;

  constructor(
    url: string | URL,
    init: { method?: string; headers?: HeadersInit; body?: Content; signal?: AbortSignal } = {},
  ) {
    super(init.body, init.headers);
    this.url = new URL(url).href;
    this.method = init.method?.toUpperCase() ?? "GET";
    this.signal = init.signal ?? new AbortController().signal;
  }
}
