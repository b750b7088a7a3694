import type { BuiltinToolName } from "../config/agent-schema.ts";
import type { Run } from "../core/run.ts";
import type { Tool } from "../core/tool.ts";

const OPENERS: Record<BuiltinToolName, (run: Run) => Promise<Tool>> = {
  list_directory: async (run) => (await import("./files/index.ts")).listDirectoryTool(run),
  read_file: async (run) => (await import("./files/index.ts")).readFileTool(run),
  write_file: async (run) => (await import("./files/index.ts")).writeFileTool(run),
  edit_file: async (run) => (await import("./files/index.ts")).editFileTool(run),
  run_command: async (run) => (await import("./shell/run-command.ts")).runCommandTool(run),
  url_fetch: async (run) => (await import("./web/index.ts")).urlFetchTool(run),
  web_search: async (run) => (await import("./web/index.ts")).webSearchTool(run),
};

/** The tools that the agent lists, each loaded only then. */
export function openBuiltinTools(run: Run): Promise<Tool[]> {
  return Promise.all([...new Set(run.agent.spec.tools)].map((name) => OPENERS[name](run)));
}
