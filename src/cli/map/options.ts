import { type Agent, agentsInTree } from "../../core/agent.ts";
import { AxeError } from "../../core/errors.ts";
import type { Budget } from "../../core/ledger.ts";
import type { Reading } from "../../map/items.ts";
import { parseShard } from "../../map/shard.ts";
import { loadAgent } from "../../run/load-agent.ts";
import { checkVars, type Vars } from "../../run/vars.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { loadOptionsOf, varsOf } from "../flags.ts";

const DEFAULT_JOBS = 4;
/** Each holds a connection, and many systems give a process 1,024 files. */
const MAX_JOBS = 512;

export interface MapOptions extends Reading {
  readonly jobs: number;
  /** The batch's. The agent's own `[budget]` holds for each item. */
  readonly budget: Budget;
  readonly output: string | undefined;
  readonly retriesFailed: boolean;
  readonly strict: boolean | undefined;
  readonly verbose: boolean | undefined;
}

/** Reads the flags and loads the agent, so that what would fail every item fails before the first. */
export async function mapOptionsOf(cli: Cli, args: Arguments): Promise<MapOptions> {
  const jobs = args.count("jobs") ?? DEFAULT_JOBS;
  if (jobs < 1 || jobs > MAX_JOBS) {
    throw new AxeError("usage", `-j takes 1 to ${MAX_JOBS}, not ${jobs}. For more at once, use --shard.`);
  }
  const [output, retriesFailed = false] = [args.text("output"), args.on("retry-failed")];
  if (output === "" || (retriesFailed && !output)) {
    throw new AxeError("usage", "the file of results is not named. Add: --output FILE");
  }
  const { host, warn } = cli;
  const [shard, vars, isJson] = [parseShard(args.text("shard")), varsOf(args), args.on("jsonl") ?? false];
  const { maxTokens = 0, maxCost = 0, ...loading } = loadOptionsOf(cli, args);
  const agent = await loadAgent(host, args.words[0] ?? "", loading);
  checkVars(agent, isJson ? { ...everyVarOf(agent), ...vars } : vars);
  const reading = { host, warn, agent, shard, vars, isJson, prompt: args.text("prompt") ?? "" };
  const [strict, verbose] = [args.on("strict"), args.on("verbose")];
  return { ...reading, jobs, budget: { maxTokens, maxCost }, output, retriesFailed, strict, verbose };
}

/** A line of JSON may bring a required variable itself. */
function everyVarOf(agent: Agent): Vars {
  return Object.fromEntries(
    agentsInTree(agent).flatMap(({ spec }) => Object.keys(spec.vars).map((name) => [name, ""])),
  );
}
