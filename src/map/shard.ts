import { AxeError } from "../core/errors.ts";

/** The items whose index leaves `remainder` when divided by `count`. */
export interface Shard {
  readonly remainder: number;
  readonly count: number;
}

/** `N/N` is `0/N`, so that engines which count from 1 cover every item too. */
export function parseShard(text = "0/1"): Shard {
  const [which, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).slice(1).map(Number);
  if (which === undefined || !count || which > count) {
    throw new AxeError("usage", `--shard takes I/N with I from 0 to N - 1, such as 0/4, not "${text}".`);
  }
  return { remainder: which % count, count };
}

export function isInShard(index: number, { remainder, count }: Shard): boolean {
  return index % count === remainder;
}
