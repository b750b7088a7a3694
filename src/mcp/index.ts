import type { Run } from "../core/run.ts";
import type { Tool } from "../core/tool.ts";

/** Connects to the agent's servers, and gives their tools. `taken` are the built-in names, which win a clash. */
export async function openMcpTools(_run: Run, _taken: readonly string[]): Promise<Tool[]> {
  throw new Error("MCP is not built yet");
}
