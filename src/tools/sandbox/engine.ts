import { openScope } from "../../core/abort.ts";
import type { Agent } from "../../core/agent.ts";
import { AxeError, reasonOf } from "../../core/errors.ts";
import type { Warn } from "../../core/events.ts";
import type { Runtime } from "../../core/run.ts";
import { abbreviate } from "../../core/text.ts";
import type { Host } from "../../host/host.ts";
import { isWithin } from "../../storage/paths.ts";
import { followLinksIfPossible } from "../guard/links.ts";
import { execute } from "../shell/execute.ts";
import { Output } from "../shell/output.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { reportingLauncher } from "./ending.ts";
import type { Policy } from "./policy.ts";
import { seatbeltArguments } from "./seatbelt.ts";

/** Gives the program and arguments that run what follows them under a policy. */
export type Engine = (policy: Policy) => string[];

/** The sandbox that this agent's commands run in, if any. Throws if the agent must have one and there is none. */
export async function chooseEngine(runtime: Runtime, agent: Agent, warn: Warn): Promise<Engine | undefined> {
  const { sandbox, network } = agent.spec.shell;
  const place = agent.file ?? agent.spec.name;
  if (sandbox === "off") {
    if (network) return undefined;
    const conflict = 'shell.network = false needs the sandbox, but shell.sandbox is "off". Remove one of them.';
    throw new AxeError("config", `${place}: ${conflict}`);
  }
  const found = await usableEngine(runtime, agent);
  if (typeof found !== "string") return found;
  if (sandbox === "required" || !network) {
    const key = network ? 'shell.sandbox = "required"' : "shell.network = false";
    throw new AxeError("config", `${place}: ${key} needs a sandbox, but ${found}.`);
  }
  warn(`commands run without a sandbox, because ${found}. To accept that, set shell.sandbox = "off".`);
  return undefined;
}

/** Trials that passed or are under way, so that a batch of runs pays for one. */
const trials = new Map<string, Promise<string | undefined>>();

/** The engine, or why there is none and what to do about it. */
async function usableEngine(runtime: Runtime, { workdir, spec }: Agent): Promise<Engine | string> {
  const { host } = runtime;
  const isMac = host.platform === "darwin";
  if (!isMac && host.platform !== "linux") return "axe has none for this system. Run it in WSL 2 or a Linux container";
  const program = isMac ? "/usr/bin/sandbox-exec" : findBubblewrap(host, workdir);
  if (!program) return "bwrap is not on the PATH. Install the package bubblewrap";
  const engine: Engine = (policy) =>
    isMac
      ? [program, ...seatbeltArguments(policy)]
      : [...reportingLauncher(program), ...bubblewrapArguments(host, policy)];

  // The trial has no rules, so that nothing in a workdir can make it fail and so turn the sandbox off.
  const launcher = engine({
    rules: new Map(),
    network: spec.shell.network,
    needed: [],
    protectedPaths: [],
    scratch: undefined,
  });
  const key = launcher.join("\0");
  const trial = trials.get(key) ?? complaintOf(runtime, launcher);
  trials.set(key, trial);
  const complaint = await trial;
  if (complaint === undefined) return engine;
  trials.delete(key);
  return `${program} cannot start (${complaint}). ${isMac ? "Run axe outside any other sandbox" : linuxAdvice(complaint)}`;
}

/** Not one from the workdir, where `npm run` puts a folder of the checkout's on the PATH. */
function findBubblewrap(host: Host, workdir: string): string | undefined {
  const folders = (host.env.PATH ?? "").split(":").filter(host.path.isAbsolute);
  return folders
    .map((folder) => host.path.join(followLinksIfPossible(host, folder), "bwrap"))
    .filter((program) => program === "/usr/bin/bwrap" || !isWithin(host, workdir, program))
    .find((program) => isFile(host, program));
}

function isFile(host: Host, path: string): boolean {
  try {
    return host.fs.stat(path)?.kind === "file";
  } catch {
    return false;
  }
}

async function complaintOf({ host, secrets }: Runtime, launcher: string[]): Promise<string | undefined> {
  const scope = openScope(new AbortController().signal, { ms: 30_000, reason: () => new Error("it hangs") });
  const output = new Output();
  try {
    const code = await execute(
      host,
      { script: ":", cwd: "/", env: { PATH: host.env.PATH }, launcher },
      output,
      scope.signal,
    );
    return code === 0
      ? undefined
      : abbreviate(output.text(secrets).trim().replace(/\s+/g, " "), 300) || `exit code ${code}`;
  } catch (error) {
    return reasonOf(error);
  } finally {
    scope.close();
  }
}

function linuxAdvice(complaint: string): string {
  if (/uid map|RTM_NEWADDR/.test(complaint)) {
    return "On Ubuntu that is AppArmor's limit on user namespaces. Load the profile bwrap-userns-restrict from the package apparmor-profiles";
  }
  return "It needs user namespaces and a /proc of its own. Allow them with the sysctl user.max_user_namespaces, or in a container through its security options";
}
