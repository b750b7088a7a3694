import { agentFolders, listAgents } from "../../config/discovery.ts";
import { type Agent, agentsInTree } from "../../core/agent.ts";
import { EXIT_CODES, messageOf } from "../../core/errors.ts";
import type { Finding, Runtime } from "../../core/run.ts";
import { checkPrices } from "../../cost/index.ts";
import { checkMcpServers } from "../../mcp/check.ts";
import { checkProvider } from "../../providers/check.ts";
import { reviewerFor } from "../../run/format.ts";
import { loadAgent } from "../../run/load-agent.ts";
import { openRuntime } from "../../run/runtime.ts";
import { checkTools } from "../../tools/check.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { searchOf } from "../flags.ts";

/** `axe agents check` */
export async function check(cli: Cli, args: Arguments): Promise<number> {
  const runtime = openRuntime(cli);
  const search = searchOf(cli, args);
  const folders = agentFolders(cli.host, search);
  const targets =
    args.words.length > 0 ? args.words.map((name) => [name, name] as const) : [...listAgents(cli.host, folders)];
  if (targets.length === 0)
    cli.warn(`no agent found in ${folders.join(" or ")}. Create one with: axe agents init NAME`);

  let hasError = false;
  for (const [name, source] of targets) {
    const warnings: string[] = [];
    const found = await attempt(async () => {
      const top = await loadAgent(cli.host, source, { ...search, warn: (message) => warnings.push(message) });
      return inspectTree(runtime, top);
    });
    // A broken sub-agent is only a warning to a run, and here it is listed as the error that it will cause.
    const surprises = warnings.filter((warning) => !found.some(({ message }) => warning.endsWith(message)));
    const findings = [...surprises.map((message) => ({ level: "warning", message })), ...found];
    const lines = new Set(findings.map(({ level, message }) => `${name}: ${level}: ${message}\n`));
    cli.print([...lines].join("") || `${name}: ok\n`);
    hasError ||= found.some(({ level }) => level === "error");
  }
  return hasError ? EXIT_CODES.config : 0;
}

async function inspectTree(runtime: Runtime, top: Agent): Promise<Finding[]> {
  const findings = await attempt(() => checkPrices(runtime, top, false));
  for (const agent of agentsInTree(top)) {
    const { model, fallback_models } = agent.spec;
    const checks = [
      ...[model, ...fallback_models].map((id) => () => checkProvider(runtime, id)),
      () => checkTools(runtime, agent),
      () => checkMcpServers(runtime, agent),
      () => void (agent.format && reviewerFor(agent, agent.format)),
    ];
    for (const each of checks) findings.push(...(await attempt(each)));
    for (const child of agent.subAgents.values()) {
      if (child instanceof Error) findings.push({ level: "error", message: child.message });
    }
  }
  return findings;
}

/** A check either lists its findings or throws the one error. */
async function attempt(inspect: () => unknown): Promise<Finding[]> {
  try {
    const found = await inspect();
    return Array.isArray(found) ? found : [];
  } catch (error) {
    return [{ level: "error", message: messageOf(error) }];
  }
}
