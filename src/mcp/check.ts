import type { Agent } from "../core/agent.ts";
import type { Finding, Runtime } from "../core/run.ts";

export function checkMcpServers(_runtime: Runtime, _agent: Agent): Finding[] {
  return [];
}
