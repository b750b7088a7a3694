import { AxeError } from "../core/errors.ts";
import { MIB } from "../core/limits.ts";
import type { Item } from "./items.ts";
import type { Shard } from "./shard.ts";

const PAGE_ITEMS = 1024;
/** About how much is held back while the input is compared. An item counts as its text and a fixed share. */
const HELD_BYTES = 4 * MIB;
const ITEM_BYTES = 1024;

/** Which items an output file holds, and for what input: four bytes each. */
export class Finished {
  readonly #file: string;
  readonly #shard: Shard;
  readonly #pages = new Map<number, Uint32Array>();
  #lastIndex = -1;

  constructor(file: string, shard: Shard) {
    this.#file = file;
    this.#shard = shard;
  }

  /** False if that item was added before. */
  add(index: number, hash: string): boolean {
    const [number, slot] = this.#placeOf(index);
    const page = this.#pages.get(number) ?? new Uint32Array(PAGE_ITEMS);
    if (page[slot]) return false;
    page[slot] = markOf(hash);
    this.#pages.set(number, page);
    this.expect(index);
    return true;
  }

  /** The input must reach this item. */
  expect(index: number): void {
    this.#lastIndex = Math.max(this.#lastIndex, index);
  }

  /**
   * Gives the items that are still to do, and throws if the others are not what was answered. Gaps are held back until
   * the last finished item has matched, so that the wrong input adds nothing to the file.
   */
  async *skipIn(items: AsyncIterable<Item>): AsyncGenerator<Item> {
    const held: Item[] = [];
    let [heldBytes, index] = [0, -1];
    for await (const item of items) {
      index = item.index;
      const [number, slot] = this.#placeOf(index);
      const mark = this.#pages.get(number)?.[slot];
      if (mark && mark !== markOf(item.hash)) throw this.#changed(item);
      if (!mark) {
        held.push(item);
        heldBytes += item.text.length + ITEM_BYTES;
      }
      if (index >= this.#lastIndex || heldBytes > HELD_BYTES) {
        yield* held.splice(0);
        heldBytes = 0;
      }
    }
    if (index >= this.#lastIndex) return;
    const cause = `${this.#file} holds the item with index ${this.#lastIndex}, but stdin ends before it`;
    throw new AxeError("usage", `${cause}. Give the same input as before, or name another --output.`);
  }

  #placeOf(index: number): [page: number, slot: number] {
    const turn = Math.floor(index / this.#shard.count);
    return [Math.floor(turn / PAGE_ITEMS), turn % PAGE_ITEMS];
  }

  #changed({ index, lineNumber }: Item): AxeError {
    const cause = `line ${lineNumber} of stdin is not the item that ${this.#file} holds with index ${index}`;
    const fix = "Give the same input, agent, -p and --var as before, or name another --output";
    return new AxeError("usage", `${cause}. ${fix}. To have that one item run again, delete its result.`);
  }
}

/** Never 0, which stands for an item that is not finished. */
function markOf(hash: string): number {
  return Number.parseInt(hash, 16) || 1;
}
