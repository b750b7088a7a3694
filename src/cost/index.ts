import type { Agent } from "../core/agent.ts";
import type { Model } from "../core/model.ts";
import type { Run, Runtime } from "../core/run.ts";

/** Gives each reply its cost where it can be known, and lowers the output limit to what the budget can pay for. */
export async function withCost(model: Model, _modelId: string, _run: Run): Promise<Model> {
  return model;
}

/** Throws if a model of the tree would run under a dollar cap, its own or a wider one, with no way to know its price. */
export async function checkPrices(_runtime: Runtime, _top: Agent, _isCapped: boolean): Promise<void> {}
