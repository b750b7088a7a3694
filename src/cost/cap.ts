import { configFile } from "../config/folders.ts";
import type { Agent } from "../core/agent.ts";
import { AxeError } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import type { Run, Runtime } from "../core/run.ts";
import { parseModelId } from "../providers/model-id.ts";
import { resolveTarget } from "../providers/target.ts";
import { SOURCE } from "./list/source.generated.ts";
import { findListing } from "./listed.ts";
import { findTariff, MILLION, tierFor } from "./tariff.ts";

/** Asking for more than a model can give is an error, so one with no listed maximum is never asked for more than this. */
const MODEST_OUTPUT = 4096;

/** Lowers each request's output limit to what is left under the dollar cap. */
export async function withCap(model: Model, modelId: string, run: Run): Promise<Model> {
  const tariff = await findTariff(run.settings, modelId);
  const usualLimit = await usualOutputLimit(run, modelId);
  // A conversation only grows, so the next request is in the last one's tier or above.
  let lastInput = 0;
  return async (request, call) => {
    // Other agents may have spent the rest while this one waited to retry.
    const overrun = run.ledger.overrun();
    if (overrun) throw overrun;
    const price = tariff ? tierFor(tariff, lastInput).output : 0;
    // The small term keeps 999.999… from losing a token.
    const affordable = Math.max(1, Math.floor((run.ledger.dollarsLeft * MILLION) / price + 1e-6));
    const isLowered = affordable < (request.maxTokens ?? usualLimit);
    const reply = await model(isLowered ? { ...request, maxTokens: affordable } : request, call);
    lastInput = reply.usage.input;
    return reply;
  };
}

/** What a request may produce when the agent sets no `params.max_tokens`. */
async function usualOutputLimit(runtime: Runtime, modelId: string): Promise<number> {
  const { api, provider, model } = resolveTarget(runtime, modelId);
  if (api === "anthropic") return (await import("../providers/wires/anthropic.ts")).DEFAULT_MAX_TOKENS;
  return (await findListing(provider, model))?.maxOutput ?? MODEST_OUTPUT;
}

/** Throws one error for all the models of these agents whose cost cannot be known. */
export async function requirePrices({ host, settings }: Runtime, agents: readonly Agent[]): Promise<void> {
  const unpriced = new Map<string, string>();
  for (const { spec } of agents) {
    for (const id of [spec.model, ...spec.fallback_models]) {
      // OpenRouter states the cost of every reply, even for a router whose price nobody knows beforehand.
      const isKnown = parseModelId(id).provider === "openrouter" || (await findTariff(settings, id));
      if (!isKnown && !unpriced.has(id)) unpriced.set(id, `${id} (used by ${spec.name})`);
    }
  }
  if (unpriced.size === 0) return;
  const problem = `a dollar cap is set, but the price list of ${SOURCE.date} lacks ${[...unpriced.values()].join(", ")}`;
  const fix = `Remove the cap, or give the dollars per million tokens in ${configFile(host)}:`;
  const tables = [...unpriced.keys()].map((id) => `\n  [prices.${JSON.stringify(id)}]\n  input = ...\n  output = ...`);
  throw new AxeError("config", `${problem}. ${fix}${tables.join("")}`);
}
