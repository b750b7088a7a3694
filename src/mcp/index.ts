import { AxeError } from "../core/errors.ts";
import type { Run } from "../core/run.ts";
import { didYouMean } from "../core/suggest.ts";
import type { Tool } from "../core/tool.ts";
import type { Connection, ListedTool } from "./connection.ts";
import { toToolOutput } from "./content.ts";
import { legalNames } from "./names.ts";
import { portableParameters } from "./parameters.ts";
import { planServer } from "./plan.ts";

interface Offer {
  readonly connection: Connection;
  readonly tool: ListedTool;
}

/** Connects to the agent's servers, and gives their tools. `taken` are the built-in names, which win a clash. */
export async function openMcpTools(run: Run, taken: readonly string[]): Promise<Tool[]> {
  const plans = run.agent.spec.mcp_servers.map((spec) => planServer(run, run.agent, spec));
  await run.host.net.loadFetchGlobals();
  const { Connection } = await import("./connection.ts");
  run.signal.throwIfAborted();

  const connections = plans.map((plan) => new Connection(run, plan));
  run.defer(async () => void (await Promise.all(connections.map((connection) => connection.close()))));
  const offers = (await Promise.all(connections.map((connection) => offersOf(run, connection)))).flat();

  const byName = indexByName(offers.filter(({ tool }) => !taken.includes(tool.name)));
  const names = legalNames([...byName.keys()], taken);
  return [...byName.values()].map(({ connection, tool }) => ({
    name: names.get(tool.name) ?? tool.name,
    description: tool.description || tool.title || tool.name,
    parameters: portableParameters(tool.inputSchema),
    run: async (input, { signal }) => toToolOutput(await connection.call(tool, input, signal), run.secrets),
  }));
}

async function offersOf(run: Run, connection: Connection): Promise<Offer[]> {
  const { spec, label } = connection.plan;
  // axe does not take part in MCP's tasks, so it could never call a tool that requires one.
  const tools = (await connection.open()).filter((tool) => tool.execution?.taskSupport !== "required");
  const names = tools.map(({ name }) => name);
  for (const name of spec.tools?.filter((wanted) => !names.includes(wanted)) ?? []) {
    run.warn(`${label} has no tool "${name}".${didYouMean(name, names) || " Remove it from the server's tools."}`);
  }
  return tools.filter(({ name }) => spec.tools?.includes(name) ?? true).map((tool) => ({ connection, tool }));
}

function indexByName(offers: readonly Offer[]): Map<string, Offer> {
  const byName = new Map<string, Offer>();
  for (const offer of offers) {
    const { connection, tool } = offer;
    const other = byName.get(tool.name)?.connection ?? connection;
    if (other !== connection) {
      const clash = `${other.plan.label} and ${connection.plan.label} both have a tool "${tool.name}"`;
      throw new AxeError("config", `${clash}. Set tools = [...] on one of them, and leave it out.`);
    }
    byName.set(tool.name, offer);
  }
  return byName;
}
