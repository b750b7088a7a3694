import type { ModelRequest } from "../core/model.ts";
import type { Codec } from "../host/host.ts";
import type { Draft } from "./draft.ts";
import type { Target } from "./target.ts";

/** One API's way to write a request and read a reply. It does no I/O. */
export interface Wire {
  /** The media types that it can carry. */
  readonly media: RegExp;
  /** `base` is the base URL's path, with no trailing slash. The result may end in a query. */
  path(base: string, model: string, stream: boolean): string;
  headers(key: string | undefined): Record<string, string>;
  /** `request.format` is set only when it should be asked for natively, where the wire can. */
  body(request: ModelRequest, target: Target): object;
  framing(): Promise<Framing>;
  read(draft: Draft, codec: Codec): Reader;
}

/**
 * Fills in a draft. Its parameters have the vendor's types, but hold whatever the server sent:
 * a `TypeError` from here means that the reply is unreadable.
 */
export interface Reader {
  whole(body: never): void;
  event(event: never): void;
  /** The stream said `[DONE]`. */
  done?(): void;
  /** Called once after a complete reply. */
  finish?(): void;
}

/** Cuts a stream's bytes into events, each of which is JSON text. */
export type Framing = (onEvent: (data: string) => void) => { push(bytes: Uint8Array): void; end(): void };

export const IMAGES_AND_PDF = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/;

/** Asks Claude to cache the prompt up to here. */
export const CACHED = { cache_control: { type: "ephemeral" } } as const;

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

export async function serverSentEvents(): Promise<Framing> {
  return (await import("./framing/sse.ts")).splitServerSentEvents;
}
