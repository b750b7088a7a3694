import type { JsonObject } from "./json.ts";
import type { ToolOutput } from "./message.ts";

/** What the model is told about a tool. */
export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema of type `object`. */
  readonly parameters: JsonObject;
}

export interface Tool extends ToolSpec {
  /**
   * Whatever it throws goes back to the model as an error result.
   * A turn's calls start in order, so tools that do their work before any `await` also finish in order.
   */
  run(input: JsonObject, call: ToolCallContext): ToolOutput | Promise<ToolOutput>;
}

export interface ToolCallContext {
  /** The call's place in its agent's run, as `turn.index`. Unlike a provider's id, it is the same on a replay. */
  readonly position: string;
  readonly signal: AbortSignal;
}
