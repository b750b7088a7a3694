import { type Agent, agentsInTree } from "../../core/agent.ts";
import { AxeError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import type { ToolSpec } from "../../core/tool.ts";
import { legalNames } from "../../mcp/names.ts";

/** An agent as an MCP client sees it. */
export interface Offer extends ToolSpec {
  readonly agent: Agent;
}

export function offersOf(agents: readonly Agent[]): Offer[] {
  const byId = new Map<string, Agent>();
  for (const agent of agents) {
    const other = byId.get(agent.id) ?? agent;
    if (other.file !== agent.file) {
      throw new AxeError("usage", `${other.file} and ${agent.file} would both be the tool "${agent.id}". Rename one.`);
    }
    byId.set(agent.id, agent);
  }
  const names = legalNames([...byId.keys()], []);
  return [...byId.values()].map((agent) => ({
    agent,
    name: names.get(agent.id) ?? agent.id,
    description: agent.spec.description || `Runs the agent ${agent.spec.name}.`,
    parameters: inputsOf(agent),
  }));
}

/** The prompt, and the variables of the agent and its sub-agents. */
function inputsOf(top: Agent): JsonObject {
  const properties = new Map<string, JsonObject>();
  const required = new Set<string>();
  for (const agent of agentsInTree(top)) {
    for (const [name, declared] of Object.entries(agent.spec.vars)) {
      if (name === "prompt") {
        throw new AxeError(
          "config",
          `${agent.file} has a variable "prompt", which is the tool's own input. Rename it.`,
        );
      }
      if (typeof declared !== "string") required.add(name);
      if (properties.has(name)) continue;
      properties.set(name, { type: "string", ...(typeof declared === "string" && { default: declared }) });
    }
  }
  const prompt = { type: "string", description: "The task or the input for the agent." };
  return {
    type: "object",
    properties: { prompt, ...Object.fromEntries(properties) },
    required: [...required],
    additionalProperties: false,
  };
}
