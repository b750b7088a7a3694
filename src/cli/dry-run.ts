import { type AgentSpec, DEFAULT_MAX_TURNS, DEFAULT_TIMEOUT_SECONDS } from "../config/agent-schema.ts";
import { maskServer } from "../config/mask.ts";
import type { Agent } from "../core/agent.ts";
import type { RunInput } from "../run/options.ts";
import { systemPrompt } from "../run/prompt.ts";
import type { Vars } from "../run/vars.ts";
import type { Cli } from "./cli.ts";

interface Plan extends Pick<AgentSpec, "model" | "fallback_models" | "budget" | "params" | "tools" | "mcp_servers"> {
  readonly agent: string;
  readonly workdir: string;
  readonly timeout: number;
  readonly max_turns: number;
  readonly system_prompt: string;
  readonly skill: string | null;
  readonly files: readonly string[];
  readonly session_messages: number;
  readonly user_message: string;
  readonly attachments: readonly string[];
  readonly memory: string;
  readonly allowed_hosts: readonly string[];
  readonly sub_agents: readonly string[];
}

/** `axe run --dry-run`: all that would be sent, with nothing started or contacted. */
export async function dryRun(
  cli: Cli,
  run: { agent: Agent; vars: Vars; input: RunInput },
  asJson: boolean,
): Promise<number> {
  const { agent, vars, input } = run;
  const { spec } = agent;
  const memory = agent.memoryFile ? (await import("../memory/index.ts")).recall(cli.host, agent, cli.warn) : "";
  const plan: Plan = {
    agent: spec.name,
    model: spec.model,
    fallback_models: spec.fallback_models,
    workdir: agent.workdir,
    timeout: spec.timeout || DEFAULT_TIMEOUT_SECONDS,
    max_turns: spec.max_turns || DEFAULT_MAX_TURNS,
    budget: spec.budget,
    params: spec.params,
    system_prompt: systemPrompt(agent, vars, memory),
    skill: agent.skill?.file ?? null,
    files: agent.files.map(({ path }) => path),
    session_messages: input.history?.length ?? 0,
    user_message: input.text,
    attachments: input.media?.map(({ name, mediaType }) => `${name} (${mediaType})`) ?? [],
    memory,
    tools: spec.tools,
    allowed_hosts: agent.allowedHosts,
    mcp_servers: spec.mcp_servers.map(maskServer),
    sub_agents: spec.sub_agents,
  };
  if (asJson) cli.printJson(plan);
  else cli.print(describe(plan));
  return 0;
}

function describe(plan: Plan): string {
  const { max_tokens, max_cost } = plan.budget;
  const params = Object.entries(plan.params).filter(
    ([name, value]) => value || (value !== undefined && !/^(max_tokens|num_ctx)$/.test(name)),
  );
  const facts = {
    Model: [plan.model, ...plan.fallback_models].join(", then "),
    Workdir: plan.workdir,
    Timeout: `${plan.timeout}s`,
    Turns: `at most ${plan.max_turns}`,
    Budget:
      [max_tokens && `${max_tokens} tokens`, max_cost && `$${max_cost}`].filter(Boolean).join(", ") || "unlimited",
    Params: params.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(", "),
    Hosts: plan.allowed_hosts.join(", ") || "any",
    ...(plan.session_messages > 0 && { Session: `${plan.session_messages} earlier messages` }),
  };
  const servers = plan.mcp_servers.map(
    ({ name, transport, url, command, args }) => `${name} (${transport}): ${[url ?? command, ...args].join(" ")}`,
  );
  const sections = {
    "System Prompt": plan.system_prompt,
    Skill: plan.skill ?? "",
    [`Files (${plan.files.length})`]: plan.files.join("\n"),
    "User Message": plan.user_message,
    Attachments: plan.attachments.join("\n"),
    Memory: plan.memory,
    Tools: plan.tools.join(", "),
    "MCP Servers": servers.join("\n"),
    "Sub-Agents": plan.sub_agents.join(", "),
  };
  return [
    "=== Dry Run ===\n\n",
    ...Object.entries(facts).map(([label, value]) => `${`${label}:`.padEnd(10)}${value}\n`),
    ...Object.entries(sections).map(([title, body]) => `\n--- ${title} ---\n${body.trimEnd() || "(none)"}\n`),
  ].join("");
}
