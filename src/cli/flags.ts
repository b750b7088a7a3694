import type { Search } from "../config/discovery.ts";
import { AxeError } from "../core/errors.ts";
import type { LoadOptions } from "../run/load-agent.ts";
import type { Vars } from "../run/vars.ts";
import type { Arguments, Flag } from "./arguments.ts";
import type { Cli } from "./cli.ts";

/** The flags that several commands share, each group beside the function that reads it. */

export const HELP: Flag = { name: "help", short: "h", help: "Show this help" };
export const JSON_OUTPUT: Flag = { name: "json", help: "Print JSON" };
export const VERBOSE: Flag = { name: "verbose", short: "v", help: "Report turns, tool calls and retries on stderr" };
export const STRICT: Flag = { name: "strict", help: "Fail on an answer that is cut off or refused" };

export const SEARCH: readonly Flag[] = [
  { name: "agents-dir", value: "DIR", help: "Look for agents here first" },
  { name: "no-local", help: "Skip ./axe/, in a checkout that you do not trust" },
];

export function searchOf(cli: Cli, args: Arguments): Search {
  const agentsDir = args.text("agents-dir");
  if (agentsDir && cli.host.fs.stat(agentsDir)?.kind !== "folder")
    cli.warn(`--agents-dir ${agentsDir} is not a folder.`);
  return { agentsDir, noLocal: args.on("no-local") };
}

export const OVERRIDES: readonly Flag[] = [
  { name: "model", value: "PROVIDER/MODEL", help: "Use this model" },
  { name: "skill", value: "PATH", help: "Use this skill" },
  { name: "workdir", value: "DIR", help: "Work in this folder" },
  { name: "timeout", value: "SECONDS", help: "Time limit for a run (default: the agent's, else 120)" },
  { name: "max-turns", value: "N", help: "Most model calls in a run (default: the agent's, else 50)" },
];

/** Reads the search and override flags, and those of a single run where the command has them. */
export function loadOptionsOf(cli: Cli, args: Arguments): LoadOptions {
  return {
    ...searchOf(cli, args),
    warn: cli.warn,
    model: args.text("model"),
    skill: args.text("skill"),
    workdir: args.text("workdir"),
    timeout: args.count("timeout"),
    maxTurns: args.count("max-turns"),
    maxTokens: args.count("max-tokens"),
    maxCost: args.amount("max-cost"),
    stream: args.on("stream"),
    artifactDir: args.text("artifact-dir"),
    keepArtifacts: args.on("keep-artifacts"),
  };
}

export const VAR: Flag = { name: "var", value: "NAME=VALUE", help: "Set one of the agent's [vars] (repeatable)" };

export function varsOf(args: Arguments): Vars {
  const pairs = args.all("var").map((pair) => {
    const at = pair.indexOf("=");
    if (at < 1) throw new AxeError("usage", `--var takes NAME=VALUE, not "${pair}".`);
    return [pair.slice(0, at), pair.slice(at + 1)];
  });
  return Object.fromEntries(pairs);
}
