import { parseAgent } from "../config/agent-file.ts";
import type { AgentDefinition } from "../config/agent-schema.ts";
import type { Agent as Plan } from "../core/agent.ts";
import { AxeError, toAxeError } from "../core/errors.ts";
import type { Runtime } from "../core/run.ts";
import { Secrets } from "../core/secrets.ts";
import { createNodeHost } from "../host/node/index.ts";
import { loadAgent as loadPlan } from "../run/load-agent.ts";
import { openRuntime } from "../run/runtime.ts";
import { toAgentError } from "./error.ts";
import { checkOptions, LOAD_OPTIONS } from "./options.ts";
import type { Agent, LoadOptions } from "./types.ts";

export interface Loaded {
  readonly plan: Plan;
  readonly runtime: Runtime;
  readonly warnings: readonly string[];
}

/** Kept out of the caller's object, so that printing an agent shows no key and promises no inner field. */
const loaded = new WeakMap<object, Loaded>();
/** One pool of connections, or a program that loads an agent for each job would pile up idle sockets. */
const { net } = createNodeHost();

/**
 * Reads an agent and all that it refers to. It starts and contacts nothing.
 * @param source A name, a path that ends in `.toml`, or an object with the keys of an agent file.
 * @throws {AgentError}
 */
export async function loadAgent(source: string | AgentDefinition, options: LoadOptions = {}): Promise<Agent> {
  const inner = await load(source, options);
  const { name, description } = inner.plan.spec;
  const agent = Object.freeze({ name, description, warnings: inner.warnings });
  loaded.set(agent, inner);
  return agent;
}

export async function ensureLoaded(agent: Agent | AgentDefinition | string): Promise<Loaded> {
  return loaded.get(agent as Agent) ?? load(agent as AgentDefinition | string, {});
}

async function load(source: string | AgentDefinition, options: LoadOptions): Promise<Loaded> {
  const secrets = new Secrets();
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(secrets.redact(message));
  try {
    checkOptions("loadAgent", LOAD_OPTIONS, options);
    const { env, ...overrides } = options;
    const host = { ...createNodeHost(env), net };
    const runtime = openRuntime({ host, secrets, warn });
    const plan = await loadPlan(host, typeof source === "string" ? source : checkedCopy(source), {
      ...overrides,
      warn,
    });
    return { plan, runtime, warnings: Object.freeze([...warnings]) };
  } catch (caught) {
    const { kind, message } = toAxeError(caught);
    throw toAgentError(new AxeError(kind, secrets.redact(message)));
  }
}

/** An unknown key in a file is a warning, but a program that does not listen would never learn of one. */
function checkedCopy(definition: AgentDefinition): AgentDefinition {
  const { value } = parseAgent({ data: definition, placeOf: () => "the agent's definition" }, (message) => {
    throw new AxeError("config", message.replace(/It is ignored\.$/, "Remove it."));
  });
  return structuredClone(value);
}
