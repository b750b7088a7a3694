import { setTimeout } from "./timers.ts";

type Listener = (event: { type: "abort"; target: AbortSignal }) => void;

declare const DOMException: new (message: string, name: string) => Error;

let abort: (signal: AbortSignal, reason: unknown) => void;

/** It fires at most once, so every listener is a `once` listener. */
export class AbortSignal {
  aborted = false;
  reason: unknown;
  onabort: Listener | null = null;
  readonly #listeners = new Set<Listener>();

  static {
    abort = (signal, reason = new DOMException("This operation was aborted", "AbortError")): void => {
      if (signal.aborted) return;
      signal.aborted = true;
      signal.reason = reason;
      if (signal.onabort) signal.#listeners.add(signal.onabort);
      for (const listener of signal.#listeners) listener.call(signal, { type: "abort", target: signal });
      signal.#listeners.clear();
    };
  }

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }

  static timeout(ms: number): AbortSignal {
    const signal = new AbortSignal();
    setTimeout(() => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError")), ms);
    return signal;
  }

  static any(sources: readonly AbortSignal[]): AbortSignal {
    const first = sources.find((source) => source.aborted);
    if (first) return AbortSignal.abort(first.reason);
    const signal = new AbortSignal();
    for (const source of sources) source.addEventListener("abort", () => abort(signal, source.reason), { signal });
    return signal;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  addEventListener(type: string, listener: Listener, options?: { signal?: AbortSignal }): void {
    if (type !== "abort" || options?.signal?.aborted) return;
    this.#listeners.add(listener);
    options?.signal?.addEventListener(type, () => this.removeEventListener(type, listener));
  }

  removeEventListener(type: string, listener: Listener): void {
    if (type === "abort") this.#listeners.delete(listener);
  }
}

export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown): void {
    abort(this.signal, reason);
  }
}
