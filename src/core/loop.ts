import { untilAborted } from "./abort.ts";
import { AxeError } from "./errors.ts";
import type { Ledger } from "./ledger.ts";
import { addUsage, type Model, type ModelRequest, type Reply } from "./model.ts";
import type { Run } from "./run.ts";
import { runToolCalls, type Toolbox } from "./tool-calls.ts";
import type { Transcript } from "./transcript.ts";

/** How often an unusable answer is asked for again. */
const MAX_REPAIRS = 2;

export interface Loop {
  readonly run: Run;
  readonly model: Model;
  readonly request: Omit<ModelRequest, "messages">;
  readonly toolbox: Toolbox;
  readonly maxTurns: number;
  /** Emit the answer's text as it arrives. */
  readonly live: boolean;
  readonly review?: (answer: string) => Review;
}

/** The answer to keep, or what is wrong with it. */
export type Review = { readonly answer: string } | { readonly problem: string };

/** The one agent loop: ask the model, run its tools, and go on until it answers. Throws what stopped it early. */
export async function runLoop(loop: Loop, transcript: Transcript): Promise<void> {
  const { run, maxTurns } = loop;
  let repairs = 0;
  for (let turn = 0; turn < maxTurns; turn++) {
    const reply = await ask(loop, transcript, turn);
    const isLastTurn = turn + 1 === maxTurns;
    const review = reviewAnswer(loop, reply);
    if (review && "answer" in review) {
      setAnswer(transcript, reply, review.answer);
      // A batch's budget stops further work, but an item that has its answer is finished.
      return stopAtBudget(loop, transcript, run.treeLedger);
    }
    stopAtBudget(loop, transcript);

    if (review) {
      const canRepair = repairs++ < MAX_REPAIRS && !isLastTurn && (reply.stop === "end" || reply.stop === "invalid");
      if (!canRepair) throw new AxeError("answer", `the answer is unusable: ${review.problem}\n${remedyFor(reply)}`);
      if (reply.stop === "invalid") transcript.messages.pop();
      else transcript.messages.push({ role: "user", text: repairRequest(review.problem) });
    } else if (reply.message.toolCalls.length > 0 && !isLastTurn) {
      await runToolCalls(run, loop.toolbox, { reply, turn }, transcript);
    }
  }
  const fix = "Raise max_turns or --max-turns, or narrow the task.";
  throw new AxeError("turn_limit", `the model was still working after ${maxTurns} turns. ${fix}`);
}

async function ask(loop: Loop, transcript: Transcript, turn: number): Promise<Reply> {
  const { run, model, request, live } = loop;
  const { signal, ledger, secrets } = run;
  signal.throwIfAborted();
  stopAtBudget(loop, transcript);
  run.emit({ type: "request", turn });

  const shown = live ? secrets.redactStream((text) => run.emit({ type: "text", text })) : undefined;
  const answered = model({ ...request, messages: [...transcript.messages] }, { signal, onText: shown?.push });
  const raw = await untilAborted(answered, signal);
  shown?.end();

  const reply = { ...raw, message: { ...raw.message, text: secrets.redact(raw.message.text) } };
  transcript.lastReply = reply;
  // The calls of a refused reply are never run, and a provider rejects a history in which a call has no result.
  const isAbandoned = reply.stop === "refusal" && reply.message.toolCalls.length > 0;
  transcript.messages.push(
    isAbandoned ? { role: "assistant", text: reply.message.text, toolCalls: [] } : reply.message,
  );
  transcript.usage = addUsage(transcript.usage, reply.usage);
  ledger.record(reply.usage, reply.cost);
  run.emit({
    type: "reply",
    turn,
    model: reply.model,
    stop_reason: reply.stopReason,
    input_tokens: reply.usage.input,
    output_tokens: reply.usage.output,
    total_tokens: run.treeLedger.tokens,
    total_cost: run.treeLedger.cost,
  });
  return reply;
}

/** Undefined while the model is still working. */
function reviewAnswer({ review }: Loop, { stop, stopReason, message }: Reply): Review | undefined {
  if (stop === "invalid") return { problem: `the provider discarded it (${stopReason}).` };
  if (stop === "pause" || (message.toolCalls.length > 0 && stop !== "refusal")) return undefined;
  return review?.(message.text) ?? { answer: message.text };
}

function setAnswer(transcript: Transcript, reply: Reply, text: string): void {
  transcript.lastReply = { ...reply, message: { ...reply.message, text } };
}

function stopAtBudget({ run, review }: Loop, transcript: Transcript, widest?: Ledger): void {
  const overrun = run.ledger.overrun(widest);
  if (!overrun) return;
  // The text so far is passed on, but never in a format that the next program was promised it would not get.
  const { lastReply } = transcript;
  if (review && lastReply && "problem" in review(lastReply.message.text)) setAnswer(transcript, lastReply, "");
  throw overrun;
}

function repairRequest(problem: string): string {
  return `Your answer cannot be used: ${problem}\nReply again with the corrected JSON and nothing else.`;
}

function remedyFor({ stop }: Reply): string {
  if (stop === "length") return "It was cut off at the output limit. Raise params.max_tokens.";
  if (stop === "refusal") return "The model refused the task. Reword it, or try another model.";
  return "Describe the format in the system prompt, or try a stronger model.";
}
