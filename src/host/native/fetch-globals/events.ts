// As much of the DOM's events as the SSE transport's `EventSource` uses: no tree, so no capturing or bubbling.

type Listener = (event: Event) => void;

export class Event {
  readonly type: string;

  constructor(type: string) {
    this.type = type;
  }
}

export class MessageEvent extends Event {
  constructor(type: string, init: { data?: unknown; origin?: string; lastEventId?: string } = {}) {
    super(type);
    Object.assign(this, init);
  }
}

export class EventTarget {
  readonly #listeners = new Map<string, Set<Listener>>();

  addEventListener(type: string, listener: Listener): void {
    this.#listeners.set(type, new Set(this.#listeners.get(type)).add(listener));
  }

  removeEventListener(type: string, listener: Listener): void {
    this.#listeners.get(type)?.delete(listener);
  }

  dispatchEvent(event: Event): boolean {
    for (const listener of this.#listeners.get(event.type) ?? []) listener.call(this, event);
    return true;
  }
}
