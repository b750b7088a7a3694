import { parseAgent } from "../../config/agent-file.ts";
import { agentFolders, listAgents } from "../../config/discovery.ts";
import { readToml } from "../../config/toml.ts";
import { messageOf } from "../../core/errors.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { searchOf } from "../flags.ts";

/** `axe agents list`. It shows the name that `axe run` takes, which is the file's. */
export function list(cli: Cli, args: Arguments): number {
  const files = listAgents(cli.host, agentFolders(cli.host, searchOf(cli, args)));
  const agents = [...files].flatMap(([name, path]) => {
    try {
      const { description, model } = parseAgent(readToml(cli.host, path), () => {}).value;
      return { name, description, model, path };
    } catch (error) {
      cli.warn(messageOf(error));
      return [];
    }
  });
  if (args.on("json")) cli.printJson(agents);
  else {
    const lines = agents.map(({ name, description }) => (description ? `${name} - ${description}` : name));
    cli.print(lines.map((line) => `${line.replace(/\s+/g, " ").trim()}\n`).join(""));
  }
  return 0;
}
