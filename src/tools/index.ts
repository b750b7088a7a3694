import type { Run } from "../core/run.ts";
import type { Tool } from "../core/tool.ts";

/** The tools that the agent lists, each loaded only then. */
export async function openBuiltinTools(_run: Run): Promise<Tool[]> {
  throw new Error("built-in tools are not built yet");
}
