import type { Settings } from "../config/settings.ts";
import type { Usage } from "../core/model.ts";
import { parseModelId } from "../providers/model-id.ts";
import { findListing } from "./listed.ts";

export const MILLION = 1_000_000;

/** Dollars per million tokens, for the whole of a request that has more than `above` input tokens. */
export interface Tier {
  readonly above: number;
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

/** A model's tiers, from the lowest up. */
export type Tariff = readonly [Tier, ...Tier[]];

const FREE: Tariff = [{ above: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }];

/** The user's own price, else nothing for Ollama, else the bundled list's. */
export async function findTariff({ prices, providers }: Settings, modelId: string): Promise<Tariff | undefined> {
  const { provider, model } = parseModelId(modelId);
  const own = prices[`${provider}/${model.toLowerCase()}`];
  if (own) {
    const { input, output, cache_read: cacheRead = input, cache_write: cacheWrite = input } = own;
    return [{ above: 0, input, output, cacheRead, cacheWrite }];
  }
  if (provider === "ollama" || providers[provider]?.api === "ollama") return FREE;
  return (await findListing(provider, model))?.tariff;
}

export function tierFor(tariff: Tariff, inputTokens: number): Tier {
  return tariff.findLast(({ above }) => inputTokens > above) ?? tariff[0];
}

/** Undefined if a paid model's server left the token counts out, which must not read as free. */
export function costOf(tariff: Tariff, { input, output, cacheRead, cacheWrite }: Usage): number | undefined {
  const price = tierFor(tariff, input);
  if (input + output === 0 && price.input + price.output > 0) return undefined;
  const cached = cacheRead * price.cacheRead + cacheWrite * price.cacheWrite;
  return ((input - cacheRead - cacheWrite) * price.input + cached + output * price.output) / MILLION;
}
