import * as v from "valibot";
import { outputSchema } from "../config/message-schema.ts";
import { AxeError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { ToolCall, ToolOutput } from "../core/message.ts";
import type { Run } from "../core/run.ts";
import type { Tool as InnerTool } from "../core/tool.ts";
import { compileSchema } from "../run/format.ts";
import type { RunOptions, Tool } from "./types.ts";

/** Stops the run for a fault in the caller's code, which is not the model's to handle. */
export type Blame = (culprit: string, cause: unknown) => AxeError;

const NO_PARAMETERS = { type: "object", properties: {} };

const output = v.union([
  v.pipe(
    v.string(),
    v.transform((text) => ({ text })),
  ),
  outputSchema,
]);

const decision = v.union([v.literal("allow"), v.strictObject({ deny: v.string() }), v.strictObject({ stub: output })]);

export function adaptTools(tools: readonly Tool[], blame: Blame): InnerTool[] {
  return tools.map((tool, index) => {
    const { name, description } = tool;
    if (tools.findIndex((other) => other.name === name) < index) {
      throw new AxeError("usage", `two of the tools are named "${name}". Rename one.`);
    }
    // A copy, since the validator writes into its schema.
    const parameters: JsonObject = JSON.parse(JSON.stringify({ ...NO_PARAMETERS, ...tool.parameters }));
    const findProblem = compileSchema(parameters, `parameters of the tool "${name}"`);

    async function run(input: JsonObject, { signal }: { signal: AbortSignal }): Promise<ToolOutput> {
      const problem = findProblem(input);
      if (problem) throw new Error(`the input was refused, since ${problem}`);
      const given = await tool.run(structuredClone(input), { signal });
      const { success, output: result } = v.safeParse(output, given);
      if (success) return result;
      throw blame(`the tool "${name}"`, new TypeError("it must give a string or { text }."));
    }
    return { name, description, parameters, run };
  });
}

/** Nothing but "allow" lets a call through. */
export function toGate(
  hook: NonNullable<RunOptions["beforeToolCall"]>,
  blame: Blame,
): (call: ToolCall, run: Run) => Promise<ToolOutput | undefined> {
  return async ({ id, name, input }, { agent, depth }) => {
    try {
      const given = await hook({ id, name, input: structuredClone(input), agent: agent.spec.name, depth });
      const { success, output: decided } = v.safeParse(decision, given);
      if (!success) throw new TypeError('it must give "allow", { deny: reason } or { stub: output }.');
      if (decided === "allow") return undefined;
      return "stub" in decided ? decided.stub : { text: `the call was denied: ${decided.deny}`, isError: true };
    } catch (error) {
      throw blame("beforeToolCall", error);
    }
  };
}
