import { parseAgent } from "../config/agent-file.ts";
import type { AgentSpec } from "../config/agent-schema.ts";
import { agentFolders, agentIdOf, findAgent, listAgents } from "../config/discovery.ts";
import { readToml } from "../config/toml.ts";
import type { Agent } from "../core/agent.ts";
import { AxeError, toAxeError } from "../core/errors.ts";
import type { Runtime } from "../core/run.ts";
import { isBlank } from "../core/text.ts";
import { logRun } from "../log/index.ts";
import { ANALYSIS_PROMPT, excerptOf } from "../memory/analysis.ts";
import { type Snapshot, takeSnapshot, trim } from "../memory/trim.ts";
import { loadAgent } from "../run/load-agent.ts";
import { runAgent } from "../run/run-agent.ts";
import { openRuntime } from "../run/runtime.ts";
import type { Arguments } from "./arguments.ts";
import type { Cli } from "./cli.ts";
import { searchOf } from "./flags.ts";
import { openProgress } from "./progress.ts";

interface Job {
  readonly cli: Cli;
  readonly runtime: Runtime;
  readonly model: string | undefined;
  readonly isDryRun: boolean;
}

/** `axe gc` */
export async function gc(cli: Cli, args: Arguments): Promise<number> {
  const [name] = args.words;
  if (Boolean(args.on("all")) === (name !== undefined)) {
    throw new AxeError("usage", "gc takes either an agent or --all. See: axe help gc");
  }
  const folders = agentFolders(cli.host, searchOf(cli, args));
  const job = { cli, runtime: openRuntime(cli), model: args.text("model"), isDryRun: args.on("dry-run") ?? false };
  if (name === undefined) return collectAll(job, listAgents(cli.host, folders));

  const file = findAgent(cli.host, name, folders);
  const spec = parseAgent(readToml(cli.host, file), cli.warn).value;
  if (spec.memory.enabled) await collect(job, agentIdOf(cli.host, file), spec);
  else cli.warn(`${name} has no memory. To give it one, set enabled = true under [memory] in ${file}.`);
  return 0;
}

async function collectAll(job: Job, files: ReadonlyMap<string, string>): Promise<number> {
  const { cli } = job;
  let [found, failed] = [0, 0];
  for (const [id, file] of files) {
    try {
      const spec = parseAgent(readToml(cli.host, file), cli.warn).value;
      if (!spec.memory.enabled) continue;
      cli.print(`${found++ > 0 ? "\n" : ""}=== ${id} ===\n`);
      await collect(job, id, spec);
    } catch (caught) {
      if (cli.signal.aborted) throw cli.signal.reason;
      const { kind, message } = toAxeError(caught);
      cli.report(new AxeError(kind, `gc of ${id} failed: ${message}`));
      failed++;
    }
  }
  if (found + failed === 0) cli.print("No agent has memory.\n");
  return failed > 0 ? 1 : 0;
}

async function collect(job: Job, id: string, spec: AgentSpec): Promise<void> {
  const { cli } = job;
  const { memoryFile = "", ...analyst } = await loadAnalyst(job, id, spec);
  const seen = takeSnapshot(cli.host, memoryFile);
  const count = seen.starts.length;
  if (count === 0) return cli.print(`No entries in ${memoryFile}.\n`);
  cli.print(`${(await analyse(job, { ...analyst, memoryFile: undefined }, seen)).trimEnd()}\n\n`);
  // An analysis that nobody could read has failed too.
  await cli.flush();
  if (cli.signal.aborted) throw cli.signal.reason;

  const keep = spec.memory.last_n || spec.memory.max_entries;
  if (keep === 0) return cli.print("Nothing trimmed: set memory.last_n or memory.max_entries to say how many stay.\n");
  if (count <= keep) return cli.print(`Nothing to trim: ${entries(count)}, and up to ${keep} stay.\n`);
  if (job.isDryRun) return cli.print(`Dry run: would archive ${entries(count - keep)} and keep ${keep}.\n`);
  const { moved, kept, archive } = await trim(cli.host, seen, keep, cli.signal);
  cli.print(`Kept ${entries(kept)}, and moved ${moved} to ${archive}.\n`);
}

/** An agent that shares only the way to the model, so a missing skill or workdir does not matter. */
function loadAnalyst({ cli, model }: Job, id: string, spec: AgentSpec): Promise<Agent> {
  const { retry, timeout, memory } = spec;
  const shared = { name: id, model: spec.model, retry, timeout, memory, params: { num_ctx: spec.params.num_ctx } };
  return loadAgent(cli.host, { ...shared, system_prompt: ANALYSIS_PROMPT }, { model, warn: cli.warn });
}

async function analyse({ cli, runtime }: Job, analyst: Agent, seen: Snapshot): Promise<string> {
  const excerpt = excerptOf(seen);
  if (excerpt.entries < seen.starts.length) {
    cli.warn(
      `${seen.file} is long, so the analysis covers the newest ${excerpt.entries} of ${seen.starts.length} entries.`,
    );
  }
  const progress = await openProgress(cli);
  const options = { runtime, signal: cli.signal, listen: progress.listen, strict: true };
  const result = await runAgent(analyst, { text: cli.secrets.redact(excerpt.text) }, options);
  progress.close();
  logRun(runtime, analyst, result);
  const { error, content } = result;
  if (error?.kind === "answer" || (!error && isBlank(content))) {
    const problem = `the analysis by ${analyst.spec.model} was empty, refused or cut off, so nothing was trimmed`;
    throw new AxeError("answer", `${problem}. Try another with --model.`);
  }
  if (error) throw error;
  return content;
}

function entries(count: number): string {
  return `${count} ${count === 1 ? "entry" : "entries"}`;
}
