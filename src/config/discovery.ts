import { AxeError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";
import type { Host } from "../host/host.ts";
import { configFolder } from "./folders.ts";
import { findFile } from "./text-file.ts";

const EXTENSION = /\.toml$/i;

export interface Search {
  /** Looked in first. */
  readonly agentsDir?: string;
  /** Skip `./axe/agents`. */
  readonly noLocal?: boolean;
}

/** Where agents are looked for, in order. */
export function agentFolders(host: Host, search: Search): string[] {
  const chosen = search.agentsDir ? [host.path.resolve(search.agentsDir)] : [];
  return [...new Set([...chosen, ...localFolders(host, search, host.cwd()), globalFolder(host)])];
}

/** `axe/agents` in a project, unless the user does not trust projects. */
export function localFolders(host: Host, search: Search, project: string): string[] {
  const skip = search.noLocal ?? !/^(|0|false)$/i.test(host.env.AXE_NO_LOCAL ?? "");
  return skip ? [] : [host.path.join(project, "axe", "agents")];
}

export function globalFolder(host: Host): string {
  return host.path.join(configFolder(host), "agents");
}

/** The file of the agent with this name. A name that ends in `.toml` is a path from `base`. */
export function findAgent(host: Host, name: string, folders: readonly string[], base: string = host.cwd()): string {
  if (EXTENSION.test(name)) {
    const file = host.path.resolve(base, name);
    if (host.fs.stat(file)) return file;
    throw new AxeError("config", `agent file ${file} not found. Check the path, or name the agent without ".toml".`);
  }
  checkAgentName(name);
  for (const folder of folders) {
    const file = findFile(host, folder, `${name}.toml`);
    if (file) return file;
  }
  const listed = listAgents(host, folders);
  const link = listed.get(name);
  if (link) throw new AxeError("config", `${link} is a link that leads to no file. Correct it, or remove it.`);
  const hint = didYouMean(name, [...listed.keys()]) || ` Create it with: axe agents init ${name}`;
  throw new AxeError("config", `agent "${name}" not found in ${folders.join(" or ")}.${hint}`);
}

export function checkAgentName(name: string): void {
  if (name.trim() !== "" && !/[/\\]|\.\./.test(name)) return;
  const rule = 'A name is not empty and holds no "/", "\\" or ".."; a path ends in ".toml".';
  throw new AxeError("config", `"${name}" is not an agent's name. ${rule}`);
}

/** Each agent's file by its id, sorted. An earlier folder hides the same id in a later one. */
export function listAgents(host: Host, folders: readonly string[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const folder of folders.filter((each) => host.fs.stat(each)?.kind === "folder")) {
    for (const { name, kind } of host.fs.list(folder)) {
      // Reading a pipe or a device could wait for ever.
      const isAgent = (kind === "file" || kind === "link") && EXTENSION.test(name) && !name.startsWith(".");
      if (isAgent && !files.has(agentIdOf(host, name))) files.set(agentIdOf(host, name), host.path.join(folder, name));
    }
  }
  return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function agentIdOf(host: Host, file: string): string {
  return host.path.basename(file).replace(EXTENSION, "");
}
