import { type Agent, agentsInTree } from "../core/agent.ts";
import { AxeError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";

export type Vars = Readonly<Record<string, string>>;

const asFlag = (name: string): string => `--var ${name}=VALUE`;

/** Refuses a variable that no agent of the tree declares, and a required one that is not set. */
export function checkVars(top: Agent, given: Vars, howToSet = asFlag): void {
  const agents = agentsInTree(top);
  const declared = agents.flatMap((agent) => Object.keys(agent.spec.vars));
  const unknown = Object.keys(given).find((name) => !declared.includes(name));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, declared) || " Declare it under [vars].";
    throw new AxeError("usage", `${top.file ?? top.id} declares no variable "${unknown}".${hint}`);
  }
  for (const agent of agents) valuesFor(agent, given, howToSet);
}

/** Replaces `{{name}}` for the agent's declared names, in one pass, so that a value is never expanded itself. */
export function fillVars(text: string, agent: Agent, given: Vars): string {
  const values = valuesFor(agent, given);
  if (values.size === 0) return text;
  return text.replace(/\{\{ *([^{}\s]+) *\}\}/g, (whole, name: string) => values.get(name) ?? whole);
}

function valuesFor(agent: Agent, given: Vars, howToSet = asFlag): Map<string, string> {
  const values = new Map<string, string>();
  for (const [name, declared] of Object.entries(agent.spec.vars)) {
    const value = Object.hasOwn(given, name) ? given[name] : declared;
    if (typeof value !== "string") {
      throw new AxeError(
        "usage",
        `${agent.file ?? agent.id} requires the variable "${name}". Set it: ${howToSet(name)}`,
      );
    }
    values.set(name, value);
  }
  return values;
}
