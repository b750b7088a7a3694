import type { Settings } from "../config/settings.ts";
import type { Host } from "../host/host.ts";
import type { Agent } from "./agent.ts";
import type { Happening } from "./events.ts";
import type { Ledger } from "./ledger.ts";
import type { Model } from "./model.ts";
import type { Secrets } from "./secrets.ts";
import type { Tool } from "./tool.ts";

/** What every run in a process shares. */
export interface Runtime {
  readonly host: Host;
  readonly settings: Settings;
  readonly secrets: Secrets;
}

/** One agent's run, as providers, tools and memory see it. */
export interface Run extends Runtime {
  readonly agent: Agent;
  /** Aborted by the deadline, by the caller, and when the run ends. */
  readonly signal: AbortSignal;
  /** When the run times out, on the clock of `host.now()`. */
  readonly deadline: number;
  /** This agent's and its sub-agents' spending. */
  readonly ledger: Ledger;
  /** The top agent's ledger. */
  readonly treeLedger: Ledger;
  /** The top agent's is 0. */
  readonly depth: number;
  /** The calls that led here, such as `/0.1/2.0`. Empty for the top agent, and the same on a replay. */
  readonly path: string;
  readonly artifacts: Artifacts | undefined;
  emit(happening: Happening): void;
  /** Says it once for the whole tree. */
  warn(message: string): void;
  /** Runs when this agent's run ends, however it ends. The last one deferred runs first. */
  defer(cleanup: () => void | Promise<void>): void;
}

/** Everything that a run does to the world. Recording wraps these, and replay replaces them. */
export interface Effects {
  /** The agent's model, with its retries, prices and fallbacks. It contacts nothing yet. */
  connect(run: Run): Promise<Model>;
  /** The built-in and MCP tools. */
  openTools(run: Run): Promise<Tool[]>;
  /** Called for an agent that has artifacts on and inherits none. */
  openArtifacts(run: Run): Promise<Artifacts | undefined>;
  /** The past entries for the system prompt, or nothing. */
  recall(run: Run): Promise<string>;
  remember(run: Run, entry: { task: string; result: string }): Promise<void>;
}

/** The scratch folder that a run's agents share. */
export interface Artifacts {
  /** Absolute, with links resolved. */
  readonly folder: string;
  /** Notes which agent wrote a file, by its path within the folder. */
  credit(path: string, agent: string): void;
  /** What the run wrote there. */
  list(): Artifact[];
}

export interface Artifact {
  readonly path: string;
  readonly agent: string;
  readonly size: number;
}

/** What `axe agents check` reports. An error would fail a run; a warning might surprise. */
export interface Finding {
  readonly level: "error" | "warning";
  readonly message: string;
}
