import type { Agent } from "../core/agent.ts";
import { messageOf } from "../core/errors.ts";
import type { Finding, Runtime } from "../core/run.ts";
import { chooseEngine } from "./sandbox/engine.ts";
import { extraWritable } from "./sandbox/policy.ts";
import { checkWebTools } from "./web/index.ts";

/** What would stop or surprise the agent's built-in tools. It tries the sandbox with a command that does nothing. */
export async function checkTools(runtime: Runtime, agent: Agent): Promise<Finding[]> {
  return [...(await checkShell(runtime, agent)), ...checkWebTools(runtime, agent)];
}

async function checkShell(runtime: Runtime, agent: Agent): Promise<Finding[]> {
  const { host } = runtime;
  const { tools, shell } = agent.spec;
  if (!tools.includes("run_command")) return [];
  const findings: Finding[] = [];
  const warn = (message: string): void => void findings.push({ level: "warning", message });
  for (const name of shell.env) {
    // What follows an equals sign may be a secret.
    if (name.includes("=")) warn(`shell.env takes names only. Export ${name.split("=")[0]}, and list just its name.`);
    else if (host.env[name] === undefined) warn(`shell.env lists ${name}, which is not set.`);
  }
  try {
    if (await chooseEngine(runtime, agent, warn)) extraWritable(host, agent, warn);
  } catch (error) {
    findings.push({ level: "error", message: messageOf(error) });
  }
  return findings;
}
