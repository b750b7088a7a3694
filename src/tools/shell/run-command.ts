import { openScope } from "../../core/abort.ts";
import { codeOf, reasonOf } from "../../core/errors.ts";
import type { ToolOutput } from "../../core/message.ts";
import type { Run } from "../../core/run.ts";
import type { Tool } from "../../core/tool.ts";
import { watchArtifacts } from "../artifacts.ts";
import { filledTextInput } from "../input.ts";
import { asCommand } from "../turns.ts";
import { commandEnvironment } from "./environment.ts";
import { execute } from "./execute.ts";
import { Output } from "./output.ts";

const DESCRIPTION =
  "Run a command with sh -c in the working directory, with no stdin. Gives stdout and stderr together. " +
  "Each call is a new shell, and what it starts in the background ends with it.";

export async function runCommandTool(run: Run): Promise<Tool> {
  const running = new Set<Promise<unknown>>();
  run.defer(async () => void (await Promise.allSettled(running)));
  return {
    name: "run_command",
    description: DESCRIPTION,
    parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
    run(input) {
      const script = filledTextInput(input, "command");
      if (script.includes("\0")) throw new Error("a command cannot hold a NUL character");
      const result = asCommand(run, () => runScript(run, script));
      running.add(result);
      return result.finally(() => running.delete(result));
    },
  };
}

async function runScript(run: Run, script: string): Promise<ToolOutput> {
  const { workdir, spec } = run.agent;
  const seconds = spec.shell.timeout;
  const timeout = { ms: seconds * 1000, reason: () => new Error(`it timed out after ${seconds} s (shell.timeout)`) };
  const scope = openScope(run.signal, seconds > 0 ? timeout : undefined);
  const creditArtifacts = watchArtifacts(run);
  const output = new Output();
  const job = { script, cwd: workdir, env: commandEnvironment(run), launcher: [] };
  const failure = await execute(run.host, job, output, scope.signal).then(describeExit, describeStop);
  scope.close();
  creditArtifacts();
  const text = output.text(run.secrets);
  if (!failure) return { text: text || "[no output]" };
  return { text: text ? `${failure}\n${text}` : failure, isError: true };
}

function describeExit(code: number): string | undefined {
  return code === 0 ? undefined : `exit code ${code}`;
}

function describeStop(error: unknown): string {
  if (codeOf(error) === "E2BIG") return "the command is too long for this system. Put long text in a file, in parts";
  if (codeOf(error)) return `cannot start sh in the working directory: ${reasonOf(error)}`;
  return `exit code 137: the command was stopped, because ${reasonOf(error)}`;
}
