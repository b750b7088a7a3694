import { isObject, type Json, type JsonObject } from "../core/json.ts";
import type { ToolCall } from "../core/message.ts";
import { NO_USAGE, type Reply, type Stop, type Usage } from "../core/model.ts";
import { isBlank } from "../core/text.ts";
import { isPortableId } from "./history.ts";
import { parseShallowJson } from "./shallow-json.ts";

type Count = number | null | undefined;

/** A reply while it is being read. It checks what it is given, so that a wire need not. */
export class Draft {
  /** The reply would be whole if the response ended now. */
  isComplete = false;
  /** A stream's last event has arrived. */
  hasEnded = false;
  model: unknown;
  /** What the provider needs sent back with this turn. */
  echo: unknown;
  cacheStatus: string | undefined;
  #stop: Stop = "end";
  #stopReason = "";
  #usage: Usage = NO_USAGE;
  #cost: number | undefined;
  #shownPieces = 0;
  readonly #text: string[] = [];
  readonly #calls: ToolCall[] = [];
  readonly #onText: ((text: string) => void) | undefined;

  constructor(onText?: (text: string) => void) {
    this.#onText = onText;
  }

  addText(piece: string | null | undefined): void {
    if (!asText(piece) || !piece) return;
    this.#text.push(piece);
  }

  /** Passes on the text that is new. Pieces that arrived together go as one, since each costs a write. */
  showText(): void {
    if (this.#shownPieces === this.#text.length) return;
    const from = this.#shownPieces;
    this.#shownPieces = this.#text.length;
    this.#onText?.(this.#text.slice(from).join(""));
  }

  /** `args` is an object or its JSON text. Gives the input that may be sent back. */
  addCall(id: string | null | undefined, name: string | undefined, args: unknown): JsonObject {
    if (!asText(name) || !name) throw new TypeError("a tool call has no name");
    const parsed = typeof args === "string" ? (isBlank(args) ? null : parseShallowJson(args)) : (args ?? null);
    const input = isObject(parsed) ? (parsed as JsonObject) : {};
    const call = { id: typeof id === "string" ? id : "", name, input };
    const isMalformed = parsed !== null && parsed !== input;
    this.#calls.push(
      isMalformed ? { ...call, malformed: typeof args === "string" ? args : JSON.stringify(args) } : call,
    );
    return input;
  }

  setStop(reason: string, meanings: Readonly<Record<string, Stop>>, otherwise: Stop = "end"): void {
    this.#stopReason = asText(reason);
    this.#stop = (Object.hasOwn(meanings, reason) && meanings[reason]) || otherwise;
    this.isComplete = true;
  }

  refuse(): void {
    this.#stop = "refusal";
  }

  /** `input` includes the cache counts, and `uncached` does not. */
  setUsage(counts: { input?: Count; uncached?: Count; output: Count; cacheRead?: Count; cacheWrite?: Count }): void {
    const cacheRead = tokens(counts.cacheRead);
    const cacheWrite = tokens(counts.cacheWrite);
    const input = Math.max(tokens(counts.input), tokens(counts.uncached) + cacheRead + cacheWrite);
    this.#usage = { input, output: tokens(counts.output), cacheRead, cacheWrite };
  }

  setCost(dollars: unknown): void {
    const cost = typeof dollars === "string" ? Number.parseFloat(dollars) : dollars;
    if (typeof cost === "number" && cost >= 0 && cost < Infinity) this.#cost = cost;
  }

  /** `position` is the reply's place in the conversation. */
  toReply(askedModel: string, source: string, position: number): Reply {
    const ids = new Set<string>();
    const toolCalls = this.#calls.map((call, index) => {
      let id = call.id || `call_${position}_${index}`;
      while (ids.has(id)) id = `${id}_${index}`;
      ids.add(id);
      return { ...call, id };
    });
    // An echo also marks the turn as this provider's own, whose ids go back as they came.
    const hasEcho = this.echo !== undefined || !toolCalls.every(({ id }) => isPortableId(id));
    const echo = hasEcho && { echo: { source, data: (this.echo ?? null) as Json } };
    return {
      message: { role: "assistant", text: this.#text.join(""), toolCalls, ...echo },
      model: (typeof this.model === "string" && this.model) || askedModel,
      stop: this.#stop,
      stopReason: this.#stopReason,
      usage: this.#usage,
      ...(this.#cost !== undefined && { cost: this.#cost }),
      ...(this.cacheStatus && { cacheStatus: this.cacheStatus }),
    };
  }
}

/** Nothing counts as empty text, and any other value makes the reply unreadable. */
export function asText(value: unknown): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined) return "";
  throw new TypeError("text was expected");
}

export function tokens(count: Count): number {
  return Number.isSafeInteger(count) ? Math.max(0, count ?? 0) : 0;
}
