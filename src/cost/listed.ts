import type { Tariff } from "./tariff.ts";

/**
 * A table is one string, so loading it parses nothing. Each line is a tier of a model, in columns parted by tabs:
 * model, above, input, output, cache read, cache write, most output tokens.
 */
const TABLES = new Map<string, () => Promise<{ default: string }>>([
  ["anthropic", () => import("./list/anthropic.generated.ts")],
  ["bedrock", () => import("./list/bedrock.generated.ts")],
  ["google", () => import("./list/google.generated.ts")],
  ["minimax", () => import("./list/minimax.generated.ts")],
  ["openai", () => import("./list/openai.generated.ts")],
  ["opencode", () => import("./list/opencode.generated.ts")],
  ["openrouter", () => import("./list/openrouter.generated.ts")],
]);

export interface Listing {
  readonly tariff: Tariff;
  readonly maxOutput: number;
}

const found = new Map<string, Promise<Listing | undefined>>();

/** Every reply asks, so a table is searched once for each model. */
export function findListing(provider: string, model: string): Promise<Listing | undefined> {
  const id = `${provider}/${model}`;
  const listing = found.get(id) ?? search(provider, model);
  found.set(id, listing);
  return listing;
}

/** Only the whole name matches, since a dated or "pro" sibling can cost many times as much. */
async function search(provider: string, model: string): Promise<Listing | undefined> {
  const table = (await TABLES.get(provider)?.())?.default ?? "";
  const [, ...rows] = table.split(`\n${model.toLowerCase()}\t`);
  const tiers = rows.map((row) => {
    const columns = row.split(/\s/, 6).map(Number);
    const [above = 0, input = 0, output = 0, cacheRead = 0, cacheWrite = 0, maxOutput = 0] = columns;
    return { above, input, output, cacheRead, cacheWrite, maxOutput };
  });
  const [base, ...dearer] = tiers.sort((a, b) => a.above - b.above);
  return base && { tariff: [base, ...dearer], maxOutput: base.maxOutput };
}
