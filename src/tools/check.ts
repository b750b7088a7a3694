import type { Agent } from "../core/agent.ts";
import type { Finding, Runtime } from "../core/run.ts";

export async function checkTools(_runtime: Runtime, _agent: Agent): Promise<Finding[]> {
  return [];
}
