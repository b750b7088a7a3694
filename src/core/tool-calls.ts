import { untilAborted } from "./abort.ts";
import { messageOf } from "./errors.ts";
import { MAX_PARALLEL_CALLS } from "./limits.ts";
import type { ToolCall, ToolOutput, ToolResult } from "./message.ts";
import type { Reply } from "./model.ts";
import type { ToolCallRecord } from "./result.ts";
import type { Run } from "./run.ts";
import { abbreviate } from "./text.ts";
import type { Tool } from "./tool.ts";
import type { Transcript } from "./transcript.ts";

export interface Toolbox {
  readonly tools: readonly Tool[];
  readonly parallel: boolean;
  /** Asked about each call in order, before any runs. An output that it gives stands in for the call. */
  readonly gate?: (call: ToolCall) => Promise<ToolOutput | undefined>;
}

/** Runs one reply's calls, and adds their results to the transcript in call order. */
export async function runToolCalls(
  run: Run,
  toolbox: Toolbox,
  { reply, turn }: { reply: Reply; turn: number },
  transcript: Transcript,
): Promise<void> {
  const calls = reply.message.toolCalls;
  const settled: (ToolOutput | undefined)[] = [];
  for (const call of calls) {
    const objection = objectionTo(call, reply, toolbox.tools);
    settled.push(objection ? failed(objection) : toolbox.gate && (await untilAborted(toolbox.gate(call), run.signal)));
  }

  const results: ToolResult[] = [];
  const records: ToolCallRecord[] = [];
  const waiting = calls.entries();
  async function work(): Promise<void> {
    for (const [index, call] of waiting) {
      const { id, name, input } = call;
      // A sub-agent may have spent the budget since this turn began.
      if (run.ledger.overrun()) return;
      run.signal.throwIfAborted();
      run.emit({ type: "tool_call", id, name, input });
      const started = run.host.now();
      const output = settled[index] ?? (await invoke(run, toolbox.tools, call, `${turn}.${index}`));
      const durationMs = run.host.now() - started;
      const text = run.secrets.redact(output.text);
      const isError = output.isError ?? false;
      results[index] = { ...output, text, callId: id, name };
      records[index] = { name, input, output: text, isError, turn, durationMs };
      run.emit({ type: "tool_result", id, name, output: text, is_error: isError, duration_ms: durationMs });
    }
  }

  try {
    await Promise.all(calls.slice(0, toolbox.parallel ? MAX_PARALLEL_CALLS : 1).map(work));
    const skipped = failed("not run: the budget was reached");
    const all = calls.map(({ id, name }, index) => results[index] ?? { ...skipped, callId: id, name });
    transcript.messages.push({ role: "tool", results: all });
  } finally {
    for (const record of records) if (record) transcript.toolCalls.push(record);
  }
}

function objectionTo(call: ToolCall, reply: Reply, tools: readonly Tool[]): string | undefined {
  if (!tools.some((tool) => tool.name === call.name)) {
    return `there is no tool named "${call.name}". Available: ${tools.map((tool) => tool.name).join(", ") || "none"}`;
  }
  // Arguments that were cut off can still parse, and half of a file must not be written.
  if (reply.stop === "length")
    return "not run: the output limit may have cut off the JSON arguments. Send less at once.";
  if (call.malformed !== undefined)
    return `the arguments are not a valid JSON object: ${abbreviate(call.malformed, 200)}`;
  return undefined;
}

async function invoke({ signal }: Run, tools: readonly Tool[], call: ToolCall, position: string): Promise<ToolOutput> {
  try {
    const output = tools.find((tool) => tool.name === call.name)?.run(call.input, { position, signal });
    return (await untilAborted(Promise.resolve(output), signal)) ?? failed("the tool gave no result");
  } catch (error) {
    signal.throwIfAborted();
    return failed(messageOf(error));
  }
}

function failed(text: string): ToolOutput {
  return { text, isError: true };
}
