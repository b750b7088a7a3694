import { openScope } from "../../core/abort.ts";
import { codeOf, reasonOf } from "../../core/errors.ts";
import type { ToolOutput } from "../../core/message.ts";
import type { Run } from "../../core/run.ts";
import type { Tool } from "../../core/tool.ts";
import { watchArtifacts } from "../artifacts.ts";
import { filledTextInput } from "../input.ts";
import { openSandbox, type Sandbox } from "../sandbox/index.ts";
import { asCommand } from "../turns.ts";
import { commandEnvironment } from "./environment.ts";
import { execute } from "./execute.ts";
import { Output } from "./output.ts";

export async function runCommandTool(run: Run): Promise<Tool> {
  const sandbox = await openSandbox(run);
  const running = new Set<Promise<unknown>>();
  run.defer(async () => void (await Promise.allSettled(running)));
  return {
    name: "run_command",
    description: describeTool(run, sandbox),
    parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
    run(input) {
      const script = filledTextInput(input, "command");
      if (script.includes("\0")) throw new Error("a command cannot hold a NUL character");
      const result = asCommand(run, () => runScript(run, sandbox, script));
      running.add(result);
      return result.finally(() => running.delete(result));
    },
  };
}

function describeTool({ agent, artifacts }: Run, sandbox: Sandbox | undefined): string {
  const sentences = [
    "Run a command with sh -c in the working directory, with no stdin. Gives stdout and stderr together.",
    "Each call is a new shell, and what it starts in the background ends with it.",
    artifacts && "The artifacts folder is $AXE_ARTIFACT_DIR.",
    sandbox && "A sandbox makes most paths outside the working directory and $TMPDIR read-only.",
    !agent.spec.shell.network && "There is no network.",
  ];
  return sentences.filter(Boolean).join(" ");
}

async function runScript(run: Run, sandbox: Sandbox | undefined, script: string): Promise<ToolOutput> {
  const { workdir, spec } = run.agent;
  const creditArtifacts = watchArtifacts(run);
  const visit = sandbox?.enter(() => scope.abort(new Error("a protected path was made")));
  const seconds = spec.shell.timeout;
  const timeout = { ms: seconds * 1000, reason: () => new Error(`it timed out after ${seconds} s (shell.timeout)`) };
  const scope = openScope(run.signal, seconds > 0 ? timeout : undefined);
  const env = { ...commandEnvironment(run), ...sandbox?.env };
  const job = { script, cwd: workdir, env, launcher: visit?.launcher ?? [] };
  const output = new Output();
  const failure = await execute(run.host, job, output, scope.signal).then(describeExit, describeStop);
  scope.close();
  const removals = (visit?.leave() ?? []).map((path) => `${path} was taken away: no command may make that path`);
  creditArtifacts();
  const lines = [failure, ...removals, output.text(run.secrets)].filter(Boolean);
  return { text: lines.join("\n") || "[no output]", isError: failure !== undefined || removals.length > 0 };
}

function describeExit(code: number): string | undefined {
  return code === 0 ? undefined : `exit code ${code}`;
}

function describeStop(error: unknown): string {
  if (codeOf(error) === "E2BIG") return "the command is too long for this system. Put long text in a file, in parts";
  if (codeOf(error)) return `cannot start sh in the working directory: ${reasonOf(error)}`;
  return `exit code 137: the command was stopped, because ${reasonOf(error)}`;
}
