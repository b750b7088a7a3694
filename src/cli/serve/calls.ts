import type { CallToolResult } from "@modelcontextprotocol/server";
import { onAbort, openScope } from "../../core/abort.ts";
import type { Agent } from "../../core/agent.ts";
import { AxeError, messageOf } from "../../core/errors.ts";
import type { RunEvent } from "../../core/events.ts";
import { isObject, tryParseJson } from "../../core/json.ts";
import { hasAnswer, type RunResult } from "../../core/result.ts";
import type { Runtime } from "../../core/run.ts";
import { logRun } from "../../log/index.ts";
import { type LoadOptions, loadAgent } from "../../run/load-agent.ts";
import { userMessage } from "../../run/prompt.ts";
import { runAgent } from "../../run/run-agent.ts";
import type { Cli } from "../cli.ts";
import { describeEvent } from "../verbose.ts";

export interface Call {
  /** The prompt and the variables. */
  readonly input: Readonly<Record<string, string>>;
  /** Aborted when the client cancels. */
  readonly signal: AbortSignal;
  report(progress: string): void;
}

export interface Calls {
  run(agent: Agent, call: Call): Promise<CallToolResult>;
  /** Settles once no run is left. */
  ended(): Promise<void>;
}

interface Session {
  readonly runtime: Runtime;
  readonly loadOptions: LoadOptions;
  readonly signal: AbortSignal;
  /** Also write the progress to stderr, which most clients keep as the server's log. */
  readonly verbose: boolean;
}

/** Runs an agent for each tool call, any number at once. */
export function openCalls(cli: Cli, session: Session): Calls {
  const running = new Set<Promise<unknown>>();
  return {
    run(agent, call) {
      const work = runOnce(cli, session, agent, call);
      running.add(work);
      return work.finally(() => running.delete(work));
    },
    ended: async () => void (await Promise.allSettled(running)),
  };
}

async function runOnce(cli: Cli, session: Session, offered: Agent, call: Call): Promise<CallToolResult> {
  const { runtime, loadOptions } = session;
  const { prompt, ...vars } = call.input;
  const scope = openScope(session.signal);
  onAbort(call.signal, () => scope.abort(new AxeError("interrupted", "the client cancelled the call")));
  function listen(event: RunEvent): void {
    if (event.type === "warning") cli.warn(event.message);
    const line = describeEvent(event);
    if (line) call.report(line);
    if (line && session.verbose) cli.note(line, "dim");
  }
  try {
    // A server lives for hours, and the files that an agent reads change meanwhile.
    const agent = await loadAgent(cli.host, offered.file ?? offered.id, loadOptions);
    // Like stdin, the prompt is data: `{{name}}` in it stays as it is.
    const text = userMessage(agent, vars, "", prompt);
    const result = await runAgent(agent, { text }, { runtime, signal: scope.signal, listen, vars });
    logRun(runtime, agent, result);
    return toToolResult(agent, result);
  } catch (error) {
    return failure(runtime.secrets.redact(messageOf(error)));
  } finally {
    scope.close();
  }
}

function toToolResult(agent: Agent, result: RunResult): CallToolResult {
  const { content: answer, error } = result;
  if (error) return hasAnswer(result) && answer ? failure(error.message, answer) : failure(error.message);
  const data = agent.format && tryParseJson(answer);
  return { content: [{ type: "text", text: answer }], ...(isObject(data) && { structuredContent: data }) };
}

function failure(...texts: string[]): CallToolResult {
  return { content: texts.map((text) => ({ type: "text", text })), isError: true };
}
