import type { Agent } from "../core/agent.ts";
import type { AxeError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { ToolOutput } from "../core/message.ts";
import type { RunResult } from "../core/result.ts";
import type { Run } from "../core/run.ts";
import { isBlank } from "../core/text.ts";
import type { Tool, ToolCallContext } from "../core/tool.ts";
import type { RunOptions } from "./options.ts";
import { runAgent } from "./run-agent.ts";

/** `call_agent`: a sub-agent is a whole run, of which only the answer returns. */
export function delegationTool(run: Run, options: RunOptions, maxDepth: number): Tool {
  const { subAgents } = run.agent;
  const { runtime, listen, vars, effects, gate } = options;
  const names = [...subAgents.keys()];
  const running = new Set<Promise<RunResult>>();
  // An aborted run stops waiting for its calls, but the children still have processes to end.
  run.defer(async () => void (await Promise.all(running)));

  async function call(input: JsonObject, { position, signal }: ToolCallContext): Promise<ToolOutput> {
    const name = textOf(input, "agent");
    const child = subAgents.get(name);
    if (!child) throw new Error(`"${name}" is not a sub-agent. Set agent to one of: ${names.join(", ")}`);
    if (child instanceof Error) throw new Error(`sub-agent "${name}" cannot run: ${child.message}`);
    const [task, context] = [textOf(input, "task"), textOf(input, "context")];
    if (isBlank(task)) throw new Error("task is required");

    const text = isBlank(context) ? `Task: ${task}` : `Task: ${task}\n\nContext:\n${context}`;
    const parent = { run, position, maxDepth };
    const finished = runAgent(child, { text }, { runtime, signal, listen, vars, effects, gate, parent });
    running.add(finished);
    const { error, content } = await finished;
    running.delete(finished);
    if (!error) return { text: content };
    const soFar = error.kind === "budget" && content ? `\n\nIts answer so far:\n${content}` : "";
    return { text: `sub-agent "${name}" failed: ${error.message}${soFar}`, isError: true };
  }

  return {
    name: "call_agent",
    description: [
      "Give a task to a sub-agent and get its final answer. It sees only the task and context that you send. Sub-agents:",
      ...[...subAgents].map(describe),
    ].join("\n"),
    parameters: {
      type: "object",
      properties: {
        agent: { type: "string", enum: names, description: "The sub-agent's name." },
        task: { type: "string", description: "What it should do." },
        context: { type: "string", description: "What it needs to know." },
      },
      required: ["agent", "task"],
    },
    run: call,
  };
}

function describe([name, child]: [string, Agent | AxeError]): string {
  return child instanceof Error || !child.spec.description ? `- ${name}` : `- ${name}: ${child.spec.description}`;
}

function textOf(input: JsonObject, key: string): string {
  const value = input[key] ?? "";
  return typeof value === "string" ? value : JSON.stringify(value);
}
