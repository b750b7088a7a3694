import type { RunEvent } from "../core/events.ts";
import type { JsonObject } from "../core/json.ts";
import type { Media, Message, ToolOutput } from "../core/message.ts";
import type { Envelope } from "../run/envelope.ts";

/** An agent with its skill, context files and sub-agents read. It can run any number of times, also at once. */
export interface Agent {
  readonly name: string;
  readonly description: string;
  /** What would surprise, such as a glob that matches nothing. Each run also emits these as `warning` events. */
  readonly warnings: readonly string[];
}

/** Each but `env` does what the flag of that name does for `axe run`. */
export interface LoadOptions {
  /** In place of `process.env`: the keys, the base URLs, and where the config and data folders are. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Look for agents here first. */
  readonly agentsDir?: string;
  /** Skip `./axe/`. */
  readonly noLocal?: boolean;
  /** `provider/model`. */
  readonly model?: string;
  readonly workdir?: string;
  /** Seconds for a run. */
  readonly timeout?: number;
  readonly maxTurns?: number;
  /** The token budget for a run. */
  readonly maxTokens?: number;
  /** The dollar budget for a run. */
  readonly maxCost?: number;
  /** Emit the answer as `text` events while it arrives. */
  readonly stream?: boolean;
}

export interface RunOptions {
  /** The user message, sent as it is. */
  readonly prompt?: string;
  /** Images and PDFs that go with the prompt. */
  readonly attachments?: readonly Media[];
  /** The conversation to continue: the `messages` of an earlier result. */
  readonly history?: readonly Message[];
  /** Values for the agent's `[vars]`. */
  readonly vars?: Readonly<Record<string, string>>;
  /** Offered to this agent beside its own, but not to its sub-agents. They win a name clash. */
  readonly tools?: readonly Tool[];
  /** Decides on each tool call, sub-agents' too. If it throws or gives no decision, the run fails. */
  readonly beforeToolCall?: (request: ToolRequest) => ToolDecision | Promise<ToolDecision>;
  /** Hears the agent and its sub-agents. It is not awaited. If it throws or rejects while the run lasts, the run fails. */
  readonly onEvent?: (event: RunEvent) => void;
  /** Stops the run, and every process that it started. */
  readonly signal?: AbortSignal;
  /** Fail on an answer that is cut off or refused, even when it is not empty. */
  readonly strict?: boolean;
}

/** What `axe run --json` prints, and the conversation. */
export interface RunResult extends Envelope {
  /** Plain JSON, from the history on. It leaves out tool calls that got no result, so it can always be continued. */
  readonly messages: readonly Message[];
}

/** A function of yours that the model may call. */
export interface Tool {
  /** Up to 64 letters, digits, `_` and `-`, with a letter or `_` first. */
  readonly name: string;
  readonly description: string;
  /** A JSON Schema of type `object`. Only input that matches it reaches `run`. The default takes no arguments. */
  readonly parameters?: object;
  /** What it throws goes to the model as an error result. `signal` aborts when the run ends. */
  run(input: JsonObject, context: { readonly signal: AbortSignal }): string | ToolOutput | Promise<string | ToolOutput>;
}

/** A call that the model wants to make. */
export interface ToolRequest {
  readonly id: string;
  readonly name: string;
  readonly input: JsonObject;
  /** The name of the agent that calls. */
  readonly agent: string;
  /** 0 for the agent that you ran, 1 for its sub-agents, and so on. */
  readonly depth: number;
}

/** Run the call, refuse it with a reason for the model, or answer in its place. */
export type ToolDecision = "allow" | { readonly deny: string } | { readonly stub: string | ToolOutput };
