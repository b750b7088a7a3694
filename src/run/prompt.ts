import type { Agent, ContextFile } from "../core/agent.ts";
import { fenced, isBlank } from "../core/text.ts";
import { fillVars, type Vars } from "./vars.ts";

const DEFAULT_MESSAGE = "Execute the task described in your instructions.";

export function systemPrompt(agent: Agent, vars: Vars, memory: string): string {
  const section = (title: string, body: string): string => (isBlank(body) ? "" : `## ${title}\n\n${body}`);
  return [
    fillVars(agent.spec.system_prompt, agent, vars),
    section("Skill", describeSkill(agent, vars)),
    section("Context Files", agent.files.map(describeFile).join("\n\n")),
    section("Memory", memory),
  ]
    .filter((part) => !isBlank(part))
    .join("\n\n---\n\n");
}

/** The prompt, with its variables filled in, then the piped text as it is. */
export function userMessage(agent: Agent, vars: Vars, prompt = "", piped = ""): string {
  const parts = [fillVars(prompt, agent, vars), piped].filter((part) => !isBlank(part));
  // Joining a lone part would copy up to 64 MiB.
  return parts.length > 1 ? parts.join("\n\n") : (parts[0] ?? DEFAULT_MESSAGE);
}

function describeSkill(agent: Agent, vars: Vars): string {
  const { skill, spec } = agent;
  if (!skill) return "";
  const text = fillVars(skill.text, agent, vars).trimEnd();
  if (!skill.folder || spec.tools.length === 0) return text;
  return `${text}\n\nThis skill's folder is ${skill.folder}. Relative paths in the skill start there.`;
}

export function describeFile({ path, text }: Pick<ContextFile, "path" | "text">): string {
  return `### ${path.replaceAll("\n", " ")}\n${fenced(text, /\.(\w+)$/.exec(path)?.[1])}`;
}
