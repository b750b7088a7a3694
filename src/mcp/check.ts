import type { Agent } from "../core/agent.ts";
import { messageOf } from "../core/errors.ts";
import type { Finding, Runtime } from "../core/run.ts";
import type { Command, Host } from "../host/host.ts";
import { fixForMissing, planServer } from "./plan.ts";

/** What would stop the agent's servers from connecting, as far as that shows without starting or contacting one. */
export function checkMcpServers(runtime: Runtime, agent: Agent): Finding[] {
  return agent.spec.mcp_servers.flatMap((spec): Finding[] => {
    try {
      const { label, target } = planServer(runtime, agent, spec);
      if (!("program" in target) || isInstalled(runtime.host, target)) return [];
      const message = `${label}: the program ${target.program} was not found. ${fixForMissing(target.program)}`;
      return [{ level: "error", message }];
    } catch (error) {
      return [{ level: "error", message: messageOf(error) }];
    }
  });
}

function isInstalled({ path, fs, platform }: Host, { program, cwd, env }: Command): boolean {
  const folders = path.basename(program) === program ? (env.PATH ?? env.Path ?? "").split(path.delimiter) : [""];
  const names = platform === "win32" ? [program, `${program}.exe`] : [program];
  return folders.some((folder) => names.some((name) => fs.stat(path.resolve(cwd, folder, name))?.kind === "file"));
}
