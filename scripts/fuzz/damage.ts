import type { Json, JsonObject } from "../../src/core/json.ts";
import type { Dice } from "./dice.ts";

const MARKS = [..."\0\r\n\t \"'\\/{}[]<>&#;:,=%@?*-.\x1b\u2028\ufeff台", "🦀", "\r\n\r\n", "data:", "\\ud800", "1e999"];
const ODD_VALUES: Json[] = [
  ...[null, true, false, 0, -1, 0.5, 2 ** 53, 1e308],
  ...["", " ", "0", "__proto__", "constructor", "\ud800", "\x1b[2J", "{", "null", "[DONE]"],
  ...[[], [null], [[]], ["x"], [{}], {}, { length: 1e9 }, { toString: 1, valueOf: 1 }, JSON.parse('{"__proto__":1}')],
];
const FLOOD_BYTES = 200_000;

/** Makes up to four changes. Now and then it repeats a piece many times, which shows up slow patterns. */
export function damageBytes(original: Uint8Array, dice: Dice): Buffer {
  let bytes = Buffer.from(original);
  for (let left = 1 + dice.below(4); left > 0; left--) {
    const at = dice.below(bytes.length + 1);
    const from = dice.below(bytes.length);
    const insert = dice.pick([
      () => Buffer.of(),
      () => Buffer.of(dice.below(256)),
      () => Buffer.from(dice.pick(MARKS)),
      () => bytes.subarray(from, from + dice.below(60)),
    ])();
    bytes = Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + dice.pick([0, 1, dice.below(40)]))]);
  }
  if (!dice.oneIn(100) || bytes.length === 0) return bytes;
  const at = dice.below(bytes.length);
  const flood = Buffer.alloc(FLOOD_BYTES, bytes.subarray(at, at + 1 + dice.below(dice.pick([2, 12]))));
  return Buffer.concat([bytes.subarray(0, at), flood, bytes.subarray(at)]);
}

/** Changes one value inside `root`: drops it, repeats it, or puts an odd one or a part of `donor` in or beside it. */
export function damageJson(root: Json[], donor: Json, dice: Dice): void {
  const places = placesIn(root);
  if (places.length === 0) return;
  const [owner, key] = dice.pick(places);
  const [source, borrowedKey] = dice.pick(placesIn(donor));
  const value = structuredClone(dice.oneIn(3) ? source[borrowedKey] : dice.pick(ODD_VALUES)) ?? null;
  const change = dice.below(4);
  if (change < 2) owner[key] = value;
  else if (Array.isArray(owner)) {
    if (change === 2) owner.splice(Number(key), 1);
    else owner.splice(dice.below(owner.length + 1), 0, structuredClone(owner[Number(key)]));
  } else if (change === 2) delete owner[key];
  else owner[borrowedKey] = value;
}

/** Cuts bytes into chunks, as a network would. */
export function split(bytes: Buffer, dice: Dice): Buffer[] {
  const cuts = Array.from({ length: dice.below(12) }, () => dice.below(bytes.length)).sort((a, b) => a - b);
  return [0, ...cuts].map((start, index) => bytes.subarray(start, cuts[index]));
}

function placesIn(value: Json | undefined): [JsonObject, string][] {
  if (typeof value !== "object" || value === null) return [];
  const owner = value as JsonObject;
  return Object.keys(owner).flatMap((key): [JsonObject, string][] => [[owner, key], ...placesIn(owner[key])]);
}
