import { createHash } from "node:crypto";

/** Chance that a seed decides. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = createHash("sha256").update(String(seed)).digest().readInt32BE() || 1;
  }

  /** Marsaglia's xorshift. */
  below(limit: number): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return Math.floor(((this.#state >>> 0) / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }
}
