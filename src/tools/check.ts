import type { Agent } from "../core/agent.ts";
import type { Finding, Runtime } from "../core/run.ts";
import { checkWebTools } from "./web/index.ts";

export async function checkTools(runtime: Runtime, agent: Agent): Promise<Finding[]> {
  return checkWebTools(runtime, agent);
}
