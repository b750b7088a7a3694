import { expandPath } from "../../config/expand.ts";
import { configFile } from "../../config/folders.ts";
import type { Agent } from "../../core/agent.ts";
import type { Warn } from "../../core/events.ts";
import type { Host } from "../../host/host.ts";
import { isWithin } from "../../storage/paths.ts";
import { followLinksIfPossible } from "../guard/links.ts";
import { credentialPaths, definitionPaths } from "../guard/protected.ts";
import { controlPaths, repositoriesNear } from "./repositories.ts";

/** What a command may do, on any system. It may read whatever no rule covers. */
export interface Policy {
  /** The access to each path and to all beneath it, until a deeper rule. No path holds a link, or needs to exist. */
  readonly rules: ReadonlyMap<string, Access>;
  readonly network: boolean;
  /** Real paths that work depends on, for a sandbox that replaces the folder they are in. */
  readonly needed: readonly string[];
  /** The read-only paths before their links were followed. */
  readonly protectedPaths: readonly string[];
  readonly scratch: Scratch | undefined;
}

type Access = "write" | "read" | "none";

export interface Rule {
  readonly path: string;
  readonly access: Access;
}

/** A run's private folder, and what is in it. */
export interface Scratch {
  readonly root: string;
  readonly temp: string;
  readonly cache: string;
  readonly emptyFile: string;
}

/** `granted` holds the real paths that the user opened on purpose: `shell.write` and the artifacts. */
export function makePolicy(host: Host, agent: Agent, granted: readonly string[], scratch: Scratch): Policy {
  const real = (paths: readonly string[]): string[] => paths.map((path) => followLinksIfPossible(host, path));
  const repositories = repositoriesNear(host, [agent.workdir, ...granted]);
  const controls = repositories.flatMap((each) => controlPaths(host, each));
  const protectedPaths = [...new Set([...definitionPaths(host, agent), ...controls])];
  const readOnly = real(protectedPaths);
  const isWorkdirProtected = readOnly.some((path) => covers(path, agent.workdir));

  // For one and the same path, a later line wins.
  const access = new Map<string, Access>([[agent.workdir, isWorkdirProtected ? "read" : "write"]]);
  for (const path of [...readOnly, scratch.root]) access.set(path, "read");
  for (const path of real(credentialPaths(host, agent))) access.set(path, "none");
  for (const path of [...granted, scratch.temp, scratch.cache]) access.set(path, "write");
  access.set(followLinksIfPossible(host, configFile(host)), "none");

  const searched = (host.env.PATH ?? "").split(host.path.delimiter).filter(host.path.isAbsolute);
  const programs = searched.map((folder) => host.path.resolve(folder));
  const skill = agent.skill?.folder ? [agent.skill.folder] : [];
  return {
    rules: access,
    network: agent.spec.shell.network,
    needed: [...programs, ...real([host.homeDir(), ...programs, ...skill, ...repositories.map((r) => r.commonDir)])],
    protectedPaths,
    scratch,
  };
}

/** Outer paths first, which is the order to apply them in. */
export function rulesOf({ rules }: Policy): Rule[] {
  return Array.from(rules, ([path, access]) => ({ path, access })).sort(outerFirst);
}

export function outerFirst(a: Rule, b: Rule): number {
  return a.path.length - b.path.length;
}

export function accessAt({ rules }: Policy, path: string): Access {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
    const access = rules.get(path.slice(0, end));
    if (access) return access;
  }
  return rules.get("/") ?? "read";
}

/** `isWithin` for paths that are already normal. */
export function covers(folder: string, path: string): boolean {
  return folder === "/" || path === folder || path.startsWith(`${folder}/`);
}

/** The real paths of `shell.write`, less those that cannot be granted. */
export function extraWritable(host: Host, { spec, file, workdir }: Agent, warn: Warn): string[] {
  const place = `shell.write in ${file ?? spec.name}`;
  return spec.shell.write.flatMap((written) => {
    const path = host.path.resolve(
      workdir,
      expandPath(host, written, () => place),
    );
    const real = followLinksIfPossible(host, path);
    // The workdir's content may be a stranger's, so a link in it must not choose what is opened.
    if (isWithin(host, workdir, path) && real !== path) {
      warn(`${place}: ${path} is ignored, because a link in the working directory leads it to ${real}. Name that.`);
    } else if (host.fs.stat(real)) return [real];
    else warn(`${place}: ${path} is ignored, because it does not exist. Create it first.`);
    return [];
  });
}
