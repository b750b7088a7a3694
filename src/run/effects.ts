import type { Model } from "../core/model.ts";
import type { Effects, Run } from "../core/run.ts";
import type { Tool } from "../core/tool.ts";
import { checkPrices, withCost } from "../cost/index.ts";
import { connectProvider } from "../providers/connect.ts";

/** Wraps each single request to a provider, beneath retry and fallback. */
export type AttemptWrapper = (model: Model, run: Run, modelId: string) => Model;

/** The real world. Each part is loaded only by an agent that uses it. */
export function liveEffects(wrapAttempt: AttemptWrapper = (model) => model): Effects {
  return {
    connect: (run) => connect(run, wrapAttempt),
    openTools,
    openArtifacts: async (run) => (await import("../tools/artifacts.ts")).openArtifacts(run),
    async recall({ host, agent, warn }) {
      return agent.memoryFile ? (await import("../memory/index.ts")).recall(host, agent, warn) : "";
    },
    async remember(run, entry) {
      if (run.agent.memoryFile) await (await import("../memory/index.ts")).remember(run, entry);
    },
  };
}

async function connect(run: Run, wrapAttempt: AttemptWrapper): Promise<Model> {
  const { model: first, fallback_models, retry } = run.agent.spec;
  async function open(id: string): Promise<{ id: string; model: Model }> {
    const provider = await connectProvider(run, id, { signal: run.signal, idleTimeoutMs: retry.idle_timeout_ms });
    const model = wrapAttempt(await withCost(provider, id, run), run, id);
    return { id, model: retry.max_retries > 0 ? (await import("../providers/retry.ts")).withRetry(model, run) : model };
  }

  const primary = await open(first);
  // A fallback that cannot work is reported now, not in the outage that it was meant for.
  const fallbacks = await Promise.all(fallback_models.map(open));
  if (run.depth === 0) await checkPrices(run, run.agent, run.ledger.dollarsLeft < Infinity);
  if (fallbacks.length === 0) return primary.model;
  return (await import("../providers/fallback.ts")).withFallback([primary, ...fallbacks], run.warn);
}

async function openTools(run: Run): Promise<Tool[]> {
  const { tools, mcp_servers } = run.agent.spec;
  const builtins = tools.length > 0 ? await (await import("../tools/index.ts")).openBuiltinTools(run) : [];
  if (mcp_servers.length === 0) return builtins;
  const taken = [...tools, ...(run.agent.subAgents.size > 0 ? ["call_agent"] : [])];
  return [...builtins, ...(await (await import("../mcp/index.ts")).openMcpTools(run, taken))];
}
