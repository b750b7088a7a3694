import { DEFAULT_MAX_TURNS } from "../config/agent-schema.ts";
import { untilAborted } from "../core/abort.ts";
import type { Agent } from "../core/agent.ts";
import { AxeError, exitCodeOf, toAxeError } from "../core/errors.ts";
import type { RunEvent } from "../core/events.ts";
import { type Loop, runLoop } from "../core/loop.ts";
import { NO_USAGE, type Reply } from "../core/model.ts";
import { isRefusal } from "../core/refusal.ts";
import type { RunResult } from "../core/result.ts";
import type { Effects, Run } from "../core/run.ts";
import { isBlank } from "../core/text.ts";
import type { Tool } from "../core/tool.ts";
import type { Transcript } from "../core/transcript.ts";
import { liveEffects } from "./effects.ts";
import { maxDepthOf } from "./load-agent.ts";
import { type OpenRun, openRun } from "./open-run.ts";
import type { RunInput, RunOptions } from "./options.ts";
import { systemPrompt } from "./prompt.ts";
import { summarize } from "./summarize.ts";
import { checkVars } from "./vars.ts";

/** Runs an agent to its end. Every caller comes through here. A failure is part of the result: it never throws. */
export async function runAgent(agent: Agent, input: RunInput, given: RunOptions): Promise<RunResult> {
  const { text, media, history = [] } = input;
  const started = given.runtime.host.now();
  let retries = 0;
  const listen = (event: RunEvent): void => {
    if (event.type === "retry") retries += 1;
    given.listen?.(event);
  };
  const effects = given.effects ?? liveEffects();
  const options = { ...given, listen, effects };
  const run = openRun(agent, options);
  const messages = [...history, { role: "user" as const, text, ...(media?.length && { media }) }];
  const transcript: Transcript = { messages, toolCalls: [], usage: NO_USAGE };

  let error: AxeError | undefined;
  try {
    run.emit({ type: "start", model: agent.spec.model });
    await runLoop(await untilAborted(prepareLoop(run, options, effects), run.signal), transcript);
    if (transcript.lastReply) judge(run, transcript.lastReply, options.strict ?? false);
    await effects.remember(run, { task: text, result: transcript.lastReply?.message.text ?? "" });
  } catch (caught) {
    error = toAxeError(run.signal.aborted ? run.signal.reason : caught);
  }
  const artifacts = run.depth === 0 ? (run.artifacts?.list() ?? []) : [];
  await run.close();
  run.emit({ type: "end", exit_code: exitCodeOf(error) });
  return summarize(options.runtime, { error, started, transcript, ledger: run.ledger, retries, artifacts });
}

async function prepareLoop(run: OpenRun, options: RunOptions, effects: Effects): Promise<Loop> {
  const { agent } = run;
  const { params, max_turns, stream = false, sub_agents_config } = agent.spec;
  const { vars = {}, gate } = options;
  if (run.depth === 0) checkVars(agent, vars);
  const review = agent.format && (await import("./format.ts")).reviewerFor(agent, agent.format);
  const model = await effects.connect(run);
  if (agent.artifacts) run.artifacts ??= await effects.openArtifacts(run);
  const tools = await gatherTools(run, options, effects);
  const request = {
    system: systemPrompt(agent, vars, await effects.recall(run)),
    tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    stream,
    cache: params.cache_enabled,
    temperature: params.temperature,
    maxTokens: params.max_tokens || undefined,
    reasoningEffort: params.reasoning_effort?.trim().toLowerCase() || undefined,
    numCtx: params.num_ctx || undefined,
    format: agent.format,
  };
  return {
    run,
    model,
    request,
    review,
    toolbox: { tools, parallel: sub_agents_config.parallel, gate: gate && ((call) => gate(call, run)) },
    maxTurns: max_turns || DEFAULT_MAX_TURNS,
    // An answer that may yet be sent back for repair is never shown early.
    live: stream && !review && (options.live ?? false),
  };
}

async function gatherTools(run: Run, options: RunOptions, effects: Effects): Promise<Tool[]> {
  const tools = [...(options.tools ?? [])];
  const maxDepth = options.parent?.maxDepth ?? maxDepthOf(run.agent);
  if (run.agent.subAgents.size > 0 && run.depth < maxDepth) {
    const { delegationTool } = await import("./delegate.ts");
    tools.push(delegationTool(run, options, maxDepth));
  }
  const opened = await effects.openTools(run);
  return [...opened.filter(({ name }) => !tools.some((tool) => tool.name === name)), ...tools];
}

/** A provider calls these answers a success, but the next program in the pipe would not. */
function judge(run: Run, reply: Reply, strict: boolean): void {
  const isCut = reply.stop === "length";
  if (!isCut && !isRefusal(reply)) return;
  const problem = isCut
    ? `the answer of ${run.agent.spec.name} was cut off at the output limit (${reply.stopReason}). Raise params.max_tokens.`
    : `the model refused the task (${reply.stopReason}). Reword it, or try another model.`;
  if (strict || isBlank(reply.message.text)) throw new AxeError("answer", problem);
  if (isCut) run.warn(problem);
}
