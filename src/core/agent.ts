import type { AgentSpec } from "../config/agent-schema.ts";
import type { AxeError } from "./errors.ts";
import { MAX_INPUT_BYTES } from "./limits.ts";
import type { ResponseFormat } from "./model.ts";

/** An agent with its flags applied and its files read: all that a run needs to know, and no secret. */
export interface Agent {
  /** The file's name without `.toml`, which names its memory, sessions and recordings. */
  readonly id: string;
  /** Undefined for an agent that a program passed as an object. */
  readonly file: string | undefined;
  readonly spec: AgentSpec;
  /** Absolute, with links resolved. */
  readonly workdir: string;
  /** Its own, else its parent's. Empty means all. */
  readonly allowedHosts: readonly string[];
  readonly skill: Skill | undefined;
  readonly files: readonly ContextFile[];
  readonly format: ResponseFormat | undefined;
  /** Absolute. Undefined when memory is off. */
  readonly memoryFile: string | undefined;
  /** Undefined when artifacts are off. Without `folder`, the run makes a temporary one. */
  readonly artifacts: { readonly folder: string | undefined; readonly keep: boolean } | undefined;
  /** A child that could not be loaded is its error. An agent may be its own descendant. */
  readonly subAgents: ReadonlyMap<string, Agent | AxeError>;
  /** Where the whole tree's definitions come from. Tools must not change them. */
  readonly sources: Sources;
}

export interface Skill {
  readonly file: string;
  /** Where its scripts and references are. Undefined for a loose file in a folder as wide as the home folder. */
  readonly folder: string | undefined;
  readonly text: string;
}

export interface ContextFile {
  /** Relative to the workdir, with `/`. */
  readonly path: string;
  readonly text: string;
  readonly bytes: number;
}

export interface Sources {
  /** Every folder that agents are looked for in, whether it exists or not. */
  readonly folders: ReadonlySet<string>;
  /** The agent, skill and schema files that were loaded. */
  readonly files: ReadonlySet<string>;
}

/** An agent and each sub-agent that it can reach, once each. */
export function agentsInTree(top: Agent): Agent[] {
  const found = new Set([top]);
  for (const agent of found) {
    for (const child of agent.subAgents.values()) if (!(child instanceof Error)) found.add(child);
  }
  return [...found];
}

/** How many bytes of input its context files leave room for. */
export function roomForInput({ files }: Agent): number {
  return MAX_INPUT_BYTES - files.reduce((total, file) => total + file.bytes, 0);
}
