/** The longest delay that timers accept. Beyond it they fire at once. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

export interface Scope {
  readonly signal: AbortSignal;
  abort(reason: unknown): void;
  /** Frees the timer and the link to the parent. */
  close(): void;
}

/** A signal that follows its parent, and that also aborts with `timeout.reason()` when the time is up. */
export function openScope(parent: AbortSignal, timeout?: { ms: number; reason: () => unknown }): Scope {
  const controller = new AbortController();
  const abort = (reason: unknown): void => controller.abort(reason);
  const unlink = onAbort(parent, abort);
  const timer = timeout && setTimeout(() => abort(timeout.reason()), Math.min(timeout.ms, MAX_DELAY_MS));
  return {
    signal: controller.signal,
    abort,
    close() {
      clearTimeout(timer);
      unlink();
    },
  };
}

const listeners = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

/**
 * Calls back once the signal is aborted, and returns the way to stop listening.
 * All callers share one real listener, because Node prints a warning past ten.
 */
export function onAbort(signal: AbortSignal, listener: (reason: unknown) => void): () => void {
  if (signal.aborted) {
    listener(signal.reason);
    return () => {};
  }
  const waiting = listeners.get(signal) ?? new Set();
  if (!listeners.has(signal)) {
    listeners.set(signal, waiting);
    signal.addEventListener("abort", () => {
      for (const notify of waiting) notify(signal.reason);
    });
  }
  waiting.add(listener);
  return () => waiting.delete(listener);
}

/** Stops waiting for work that may not heed the signal. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, reject);
    // `finally` would cost an interpreter three more promises.
    work.then(resolve, reject).then(stopListening);
  });
}

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, Math.min(ms, MAX_DELAY_MS));
  });
  return untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
