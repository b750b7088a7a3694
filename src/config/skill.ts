import type { Skill } from "../core/agent.ts";
import { AxeError } from "../core/errors.ts";
import { MAX_INPUT_BYTES } from "../core/limits.ts";
import type { Host } from "../host/host.ts";
import { isWithin } from "../storage/paths.ts";
import { configFolder } from "./folders.ts";
import { findFile, readConfigText } from "./text-file.ts";

/** Where an agent's relative paths start: its own folder and the one above, unless it is a global agent. */
export function lookupBases(host: Host, agentFile: string | undefined): string[] {
  const config = configFolder(host);
  if (!agentFile) return [host.cwd(), config];
  if (isWithin(host, config, agentFile)) return [config];
  const folder = host.path.dirname(agentFile);
  return [folder, host.path.dirname(folder), config];
}

/** `place` names the key or flag, for the error. */
export function loadSkill(host: Host, name: string, bases: readonly string[], place: () => string): Skill {
  const tried = new Set(
    bases.flatMap((base) => [host.path.resolve(base, name), host.path.resolve(base, "skills", name)]),
  );
  for (const path of tried) {
    const file = skillFileAt(host, path);
    if (file) return { file, folder: folderOf(host, file), text: readConfigText(host, file, MAX_INPUT_BYTES) };
  }
  const places = [...tried].join(", ");
  throw new AxeError("config", `${place()} "${name}" not found. Correct it, or put the skill at one of: ${places}`);
}

function skillFileAt(host: Host, path: string): string | undefined {
  const kind = host.fs.stat(path)?.kind;
  if (kind === "folder") return findFile(host, path, "SKILL.md");
  if (kind) return path;
  return /\.md$/i.test(path) ? findFile(host, host.path.dirname(path), host.path.basename(path)) : undefined;
}

/** Tools may read a skill's folder, so `~/notes.md` as a skill must not open the whole home folder to them. */
function folderOf(host: Host, file: string): string | undefined {
  if (host.fs.stat(file)?.kind !== "file") return undefined;
  const folder = host.fs.realPath(host.path.dirname(file));
  const holds = (path: string): boolean => isWithin(host, folder, host.fs.stat(path) ? host.fs.realPath(path) : path);
  return holds(host.homeDir()) || holds(configFolder(host)) ? undefined : folder;
}
