import type { AgentDefinition } from "../config/agent-schema.ts";
import { onAbort } from "../core/abort.ts";
import type { Agent as Plan } from "../core/agent.ts";
import { AxeError, type FailureKind, messageOf, toAxeError } from "../core/errors.ts";
import type { RunEvent } from "../core/events.ts";
import { inputTooLarge, MAX_INPUT_BYTES } from "../core/limits.ts";
import type { Message } from "../core/message.ts";
import { headBytes } from "../core/text.ts";
import { toEnvelope } from "../run/envelope.ts";
import type { RunInput } from "../run/options.ts";
import { userMessage } from "../run/prompt.ts";
import { runAgent as runPlan } from "../run/run-agent.ts";
import { AgentError, toAgentError } from "./error.ts";
import { ensureLoaded, type Loaded } from "./load.ts";
import { checkOptions, RUN_OPTIONS } from "./options.ts";
import { adaptTools, type Blame, toGate } from "./tools.ts";
import type { Agent, RunOptions, RunResult } from "./types.ts";

/**
 * Runs an agent to its answer. Once it settles, every process that the run started has been ended.
 * @param agent What `loadAgent` gave, or anything that `loadAgent` takes.
 * @throws {AgentError} Wherever `axe run` would exit with a code other than 0.
 */
export async function runAgent(agent: Agent | AgentDefinition | string, options: RunOptions = {}): Promise<RunResult> {
  try {
    checkOptions("runAgent", RUN_OPTIONS, options);
    return await runLoaded(await ensureLoaded(agent), options);
  } catch (error) {
    throw error instanceof AgentError ? error : toAgentError(toAxeError(error));
  }
}

async function runLoaded({ plan, runtime, warnings }: Loaded, options: RunOptions): Promise<RunResult> {
  const { vars, strict, beforeToolCall, onEvent } = options;
  const controller = new AbortController();
  const { signal } = controller;
  function stop(kind: FailureKind, message: string, cause: unknown): AxeError {
    controller.abort(Object.assign(new AxeError(kind, runtime.secrets.redact(message)), { cause }));
    return signal.reason;
  }
  const blame: Blame = (culprit, cause) => stop("usage", `${culprit} failed: ${messageOf(cause)}`, cause);
  function listen(event: RunEvent): void {
    const fail = (error: unknown): void => void blame("onEvent", error);
    try {
      const returned: unknown = onEvent?.(event);
      // Left unhandled, an async listener's rejection would end the caller's whole program.
      if (returned instanceof Promise) returned.catch(fail);
    } catch (error) {
      fail(error);
    }
  }

  const input = inputOf(plan, options);
  const tools = adaptTools(options.tools ?? [], blame);
  const gate = beforeToolCall && toGate(beforeToolCall, blame);
  for (const message of warnings) listen({ type: "warning", message, agent: plan.spec.name, depth: 0 });
  const unlink = options.signal && onAbort(options.signal, (why) => stop("interrupted", "the run was aborted.", why));
  const live = onEvent !== undefined;
  const outcome = await runPlan(plan, input, { runtime, signal, listen, vars, tools, gate, strict, live });
  unlink?.();

  const error: AxeError | undefined = signal.aborted ? signal.reason : outcome.error;
  const envelope = toEnvelope({ ...outcome, error });
  const result = runtime.secrets.redactDeep({ ...envelope, messages: continuable(outcome.messages) });
  if (error) throw toAgentError(error, result);
  return result;
}

function inputOf(plan: Plan, { prompt = "", attachments: media = [], history, vars = {} }: RunOptions): RunInput {
  const sizes = [...plan.files.map(({ bytes }) => bytes), ...media.map(({ data }) => Math.floor(data.length * 0.75))];
  const room = sizes.reduce((left, size) => left - size, MAX_INPUT_BYTES);
  if (room < 0) throw inputTooLarge("an attachment");
  if (headBytes(prompt, room).length < prompt.length) throw inputTooLarge("the prompt");
  return { text: userMessage(plan, vars, "", prompt), media, history };
}

/** Providers refuse a conversation in which a tool call has no result. */
function continuable(messages: readonly Message[]): readonly Message[] {
  const last = messages.at(-1);
  return last?.role === "assistant" && last.toolCalls.length > 0 ? messages.slice(0, -1) : messages;
}
