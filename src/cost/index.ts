import { type Agent, agentsInTree } from "../core/agent.ts";
import type { Model } from "../core/model.ts";
import type { Run, Runtime } from "../core/run.ts";
import { costOf, findTariff } from "./tariff.ts";

/** Gives each reply its cost where it can be known, and lowers the output limit to what the budget can pay for. */
export async function withCost(model: Model, modelId: string, run: Run): Promise<Model> {
  const priced: Model = async (request, call) => {
    const reply = await model(request, call);
    if (reply.cost !== undefined) return reply;
    const tariff = await findTariff(run.settings, modelId);
    return { ...reply, cost: tariff && costOf(tariff, reply.usage) };
  };
  if (run.ledger.dollarsLeft < Infinity) return (await import("./cap.ts")).withCap(priced, modelId, run);
  return priced;
}

/** Throws if a model of the tree would run under a dollar cap, its own or a wider one, with no way to know its price. */
export async function checkPrices(runtime: Runtime, top: Agent, isCapped: boolean): Promise<void> {
  const capped = isCapped ? [top] : agentsInTree(top).filter(({ spec }) => spec.budget.max_cost > 0);
  if (capped.length > 0) await (await import("./cap.ts")).requirePrices(runtime, capped.flatMap(agentsInTree));
}
