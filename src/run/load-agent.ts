import { type AgentDefinition, DEFAULT_MAX_DEPTH } from "../config/agent-schema.ts";
import { agentFolders, findAgent, localFolders, type Search } from "../config/discovery.ts";
import type { Agent } from "../core/agent.ts";
import { type AxeError, toAxeError } from "../core/errors.ts";
import type { Warn } from "../core/events.ts";
import type { Host } from "../host/host.ts";
import { type Inherited, type Overrides, resolveAgent } from "./resolve-agent.ts";

export interface LoadOptions extends Search, Overrides {
  readonly warn: Warn;
}

interface Node extends Agent {
  readonly subAgents: Map<string, Agent | AxeError>;
}

/** Loads an agent by name, path or definition, with every sub-agent it can reach, so no tool can change one mid-run. */
export async function loadAgent(host: Host, source: string | AgentDefinition, options: LoadOptions): Promise<Agent> {
  const { warn } = options;
  const usualFolders = agentFolders(host, options);
  const sources = { folders: new Set(usualFolders), files: new Set<string>() };
  const children = new Map<string, Node>();

  async function load(from: string | AgentDefinition, overrides: Overrides, inherited?: Inherited): Promise<Node> {
    const { agent, sourceFiles } = await resolveAgent(host, from, { overrides, inherited, warn });
    for (const file of sourceFiles) sources.files.add(file);
    if (agent.file) sources.folders.add(host.path.dirname(agent.file));
    return { ...agent, subAgents: new Map(), sources };
  }

  async function loadChild(parent: Agent, name: string, fresh: Node[]): Promise<Agent | AxeError> {
    const beside = parent.file ? [host.path.dirname(parent.file)] : [];
    const folders = [...new Set([...beside, ...localFolders(host, options, parent.workdir), ...usualFolders])];
    for (const folder of folders) sources.folders.add(folder);
    try {
      const file = findAgent(host, name, folders, beside[0]);
      const key = JSON.stringify([file, parent.workdir, parent.allowedHosts]);
      const known = children.get(key);
      if (known) return known;
      const child = await load(file, { keepArtifacts: options.keepArtifacts }, parent);
      children.set(key, child);
      fresh.push(child);
      return child;
    } catch (caught) {
      const error = toAxeError(caught);
      warn(`${parent.spec.name} cannot call its sub-agent "${name}": ${error.message}`);
      return error;
    }
  }

  const top = await load(typeof source === "string" ? findAgent(host, source, usualFolders) : source, options);
  // Level by level, so that an agent is first met at its least depth.
  let level = [top];
  for (let depth = 0; depth < maxDepthOf(top); depth++) {
    const next: Node[] = [];
    for (const parent of level) {
      for (const name of parent.spec.sub_agents) parent.subAgents.set(name, await loadChild(parent, name, next));
    }
    level = next;
  }
  return top;
}

export function maxDepthOf(top: Agent): number {
  return top.spec.sub_agents_config.max_depth || DEFAULT_MAX_DEPTH;
}
