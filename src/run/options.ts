import type { RunEvent } from "../core/events.ts";
import type { Ledger } from "../core/ledger.ts";
import type { Media, Message, ToolCall, ToolOutput } from "../core/message.ts";
import type { Effects, Run, Runtime } from "../core/run.ts";
import type { Tool } from "../core/tool.ts";
import type { Vars } from "./vars.ts";

export interface RunInput {
  /** The user message, as `userMessage` makes it. */
  readonly text: string;
  readonly media?: readonly Media[];
  /** The conversation to continue. */
  readonly history?: readonly Message[];
}

export interface RunOptions {
  readonly runtime: Runtime;
  /** Abort it with an `AxeError` to choose how the run fails. */
  readonly signal: AbortSignal;
  /** Hears the whole tree. */
  readonly listen?: (event: RunEvent) => void;
  readonly vars?: Vars;
  /** The default is `liveEffects()`. */
  readonly effects?: Effects;
  /** A wider budget that this run also spends, such as a batch's. */
  readonly ledger?: Ledger;
  /** Asked about every tool call in the tree. An output that it gives stands in for the call. */
  readonly gate?: (call: ToolCall, run: Run) => Promise<ToolOutput | undefined>;
  /** The top agent's extra tools. They win a name clash. */
  readonly tools?: readonly Tool[];
  /** Fail on an answer that is cut off or refused, even when it is not empty. */
  readonly strict?: boolean;
  /** Emit `text` events while the top agent's reply streams. Once one is emitted, that request is not retried. */
  readonly live?: boolean;
  /** Set by `call_agent` alone. */
  readonly parent?: Parent;
}

export interface Parent {
  readonly run: Run;
  /** The call's place in the parent's run. */
  readonly position: string;
  readonly maxDepth: number;
}
