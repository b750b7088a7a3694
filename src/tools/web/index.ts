import type { Agent } from "../../core/agent.ts";
import type { Finding, Run, Runtime } from "../../core/run.ts";
import type { Tool } from "../../core/tool.ts";

export function urlFetchTool(_run: Run): Tool {
  throw new Error("url_fetch is not built yet");
}

export function webSearchTool(_run: Run): Tool {
  throw new Error("web_search is not built yet");
}

export function checkWebTools(_runtime: Runtime, _agent: Agent): Finding[] {
  return [];
}
