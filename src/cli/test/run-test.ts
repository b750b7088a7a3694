import { roomForInput } from "../../core/agent.ts";
import { AxeError, exitCodeOf, type FailureKind, messageOf, reasonOf } from "../../core/errors.ts";
import type { RunEvent } from "../../core/events.ts";
import { inputTooLarge } from "../../core/limits.ts";
import type { RunResult } from "../../core/result.ts";
import type { Effects, Run, Runtime } from "../../core/run.ts";
import { decodeText, withUnixLineEnds } from "../../core/text.ts";
import type { Host } from "../../host/host.ts";
import { logRun } from "../../log/index.ts";
import { checkDestination, readRecording, writeRecording } from "../../replay/file.ts";
import { fromText, type Recording } from "../../replay/format.ts";
import { recordAgent } from "../../replay/record.ts";
import { replayAgent } from "../../replay/replay.ts";
import { liveEffects } from "../../run/effects.ts";
import type { RunInput, RunOptions } from "../../run/options.ts";
import { userMessage } from "../../run/prompt.ts";
import { runAgent } from "../../run/run-agent.ts";
import { checkVars } from "../../run/vars.ts";
import { isWithin } from "../../storage/paths.ts";
import type { Cli } from "../cli.ts";
import { openProgress } from "../progress.ts";
import { unmet } from "./expect.ts";
import type { Test } from "./find.ts";

export type Mode = "replay" | "record" | "live";

export interface Outcome {
  readonly agent: string;
  readonly name: string;
  /** Empty if the test passed. */
  readonly problems: readonly string[];
  readonly ms: number;
  /** The model that was called, or on a replay the one that stood in for the agent's own. */
  readonly model?: string;
  readonly isReplay?: boolean;
  readonly tokens?: number;
  readonly cost?: number;
}

interface Plan {
  readonly runtime: Runtime;
  readonly mode: Mode;
  /** Stands in for every model of the tree. */
  readonly model: string | undefined;
  readonly verbose: boolean | undefined;
}

/** These are the agent's own doing. Any other failure says nothing about it, and must not cost a good recording. */
const WORTH_RECORDING: readonly FailureKind[] = ["budget", "answer", "turn_limit"];

export async function runTest(cli: Cli, test: Test, { runtime, mode, model, verbose }: Plan): Promise<Outcome> {
  const { host } = cli;
  const { agent, spec, renew } = test;
  const file = nearby(host, test.recordingFile);
  const started = host.now();
  const progress = await openProgress(cli, verbose);
  const called = new Set<string>();
  function listen(event: RunEvent): void {
    progress.listen(event.type === "start" && model ? { ...event, model } : event);
    if (event.type === "tool_call") called.add(event.name);
  }
  const options: RunOptions = { runtime, signal: cli.signal, listen, vars: spec.vars, effects: testEffects(model) };
  let [label, result]: [string?, RunResult?] = [mode === "replay" ? undefined : (model ?? agent.spec.model)];

  async function replay(input: RunInput): Promise<RunResult> {
    const recording = readRecording(host, file, renew);
    label = recording.runs[0]?.stand_in;
    const replayed = await replayAgent(agent, input, options, { recording, file, renew });
    // Its exit code is 1, which a test may be expecting for another reason.
    if (replayed.error?.kind === "replay") throw replayed.error;
    return replayed;
  }

  async function record(input: RunInput): Promise<RunResult> {
    checkDestination(host, file);
    const { recording, result: ran } = await recordAgent(agent, input, options);
    result = ran;
    const { error } = ran;
    if (!recording) throw error;
    if (!error || exitCodeOf(error) !== spec.expect.exit_code) {
      if (isAccident(error)) return ran;
      refuseAccidents(recording);
    }
    writeRecording(host, file, { ...recording, runs: recording.runs.map((run) => ({ ...run, stand_in: model })) });
    return ran;
  }

  let problems: string[];
  try {
    checkVars(agent, spec.vars, (name) => `vars = { ${name} = "VALUE" } in the test`);
    const input = { text: userMessage(agent, spec.vars, spec.prompt, readStdinFile(host, test)) };
    result = await { replay, record, live: () => runAgent(agent, input, options) }[mode](input);
    problems = unmet(spec.expect, result, called);
  } catch (error) {
    problems = [messageOf(error)];
  }
  progress.close();
  if (result && mode !== "replay") logRun(runtime, { ...agent, spec: { ...agent.spec, model: label ?? "" } }, result);
  const tokens = result ? result.totalUsage.input + result.totalUsage.output : 0;
  const facts = { ms: host.now() - started, model: label, isReplay: mode === "replay", tokens, cost: result?.cost };
  return { agent: agent.id, name: spec.name, problems, ...facts };
}

function isAccident(error: { readonly kind: FailureKind } | undefined): boolean {
  return error !== undefined && !WORTH_RECORDING.includes(error.kind);
}

/** A parent works around its sub-agent's failure, so the exit code does not show one. */
function refuseAccidents({ runs }: Recording): void {
  const { agent, error } = runs.find((run) => isAccident(run.error)) ?? {};
  if (error)
    throw new AxeError(error.kind, `nothing was recorded, because ${agent} failed: ${fromText(error.message)}`);
}

/** A test neither reads memory nor adds to it, so tests do not depend on each other or on whose machine this is. */
function testEffects(model: string | undefined): Effects {
  const world = liveEffects();
  const swap = (run: Run): Run =>
    model ? { ...run, agent: { ...run.agent, spec: { ...run.agent.spec, model, fallback_models: [] } } } : run;
  return { ...world, connect: (run) => world.connect(swap(run)), recall: async () => "", remember: async () => {} };
}

function readStdinFile(host: Host, { agent, spec, folder }: Test): string {
  if (!spec.stdin_file) return "";
  const file = host.path.resolve(folder, spec.stdin_file);
  const room = roomForInput(agent);
  let bytes: Uint8Array;
  try {
    bytes = host.fs.read(file, { length: room + 1 });
  } catch (error) {
    const fix = "Give its path from the agent file's folder.";
    throw new AxeError("config", `cannot read the stdin_file ${file}: ${reasonOf(error)}. ${fix}`);
  }
  if (bytes.length > room) throw inputTooLarge(file);
  // Git may check the file out with either line end.
  return withUnixLineEnds(decodeText(bytes));
}

function nearby(host: Host, file: string): string {
  return isWithin(host, host.cwd(), file) ? host.path.relative(host.cwd(), file) : file;
}
