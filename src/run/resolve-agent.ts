import { MODEL_ID, MODEL_ID_EXPECTED, parseAgent } from "../config/agent-file.ts";
import type { AgentDefinition, AgentSpec } from "../config/agent-schema.ts";
import { agentIdOf, checkAgentName } from "../config/discovery.ts";
import { expandPath } from "../config/expand.ts";
import { dataFolder } from "../config/folders.ts";
import { loadFormat } from "../config/response-format.ts";
import { loadSkill, lookupBases } from "../config/skill.ts";
import { type Document, type KeyPath, readToml } from "../config/toml.ts";
import { keyError } from "../config/validate.ts";
import type { Agent, ContextFile, Skill } from "../core/agent.ts";
import { AxeError } from "../core/errors.ts";
import type { Warn } from "../core/events.ts";
import type { Host } from "../host/host.ts";

/** What a caller may set in place of the top agent's own keys. An empty string or a zero sets nothing. */
export interface Overrides {
  readonly model?: string;
  readonly skill?: string;
  readonly workdir?: string;
  readonly timeout?: number;
  readonly maxTurns?: number;
  readonly maxTokens?: number;
  readonly maxCost?: number;
  readonly stream?: boolean;
  readonly artifactDir?: string;
  readonly keepArtifacts?: boolean;
}

export type Inherited = Pick<Agent, "workdir" | "allowedHosts">;

/** One agent without its sub-agents, and the files that define it. */
export interface Resolved {
  readonly agent: Omit<Agent, "subAgents" | "sources">;
  readonly sourceFiles: string[];
}

interface Resolution {
  readonly host: Host;
  readonly document: Document;
  readonly spec: AgentSpec;
  readonly overrides: Overrides;
}

/** Reads an agent's file, or takes its definition, and then all that it refers to. */
export async function resolveAgent(
  host: Host,
  source: string | AgentDefinition,
  options: { overrides: Overrides; inherited?: Inherited; warn: Warn },
): Promise<Resolved> {
  const { overrides, inherited, warn } = options;
  const file = typeof source === "string" ? source : undefined;
  const document = file ? readToml(host, file) : { data: source, placeOf: () => "the agent's definition" };
  const spec = applyOverrides(parseAgent(document, warn).value, overrides);
  const resolution = { host, document, spec, overrides };
  checkModels(resolution);

  const id = file ? agentIdOf(host, file) : spec.name;
  if (!file) checkAgentName(id);
  const bases = lookupBases(host, file);
  const workdir = resolveWorkdir(resolution, inherited);
  const skill = resolveSkill(resolution, bases);
  const schemaPlace = placeOf(resolution, "params", "response_format", "schema");
  const schemaBases = file ? [host.path.dirname(file), ...bases, workdir] : bases;
  const written = spec.params.response_format;
  const { format, file: schemaFile } = written ? loadFormat(host, written, schemaBases, schemaPlace) : {};
  const agent = {
    id,
    file,
    spec,
    workdir,
    allowedHosts: spec.allowed_hosts?.length ? spec.allowed_hosts : (inherited?.allowedHosts ?? []),
    skill,
    files: await resolveFiles(resolution, workdir, warn),
    format,
    memoryFile: resolveMemoryFile(resolution, id),
    artifacts: resolveArtifacts(resolution, workdir),
  };
  return { agent, sourceFiles: [file, skill?.file, schemaFile].filter((each) => each !== undefined) };
}

function applyOverrides(spec: AgentSpec, overrides: Overrides): AgentSpec {
  return {
    ...spec,
    model: overrides.model || spec.model,
    timeout: overrides.timeout || spec.timeout,
    max_turns: overrides.maxTurns || spec.max_turns,
    stream: overrides.stream ?? spec.stream,
    budget: {
      max_tokens: overrides.maxTokens || spec.budget.max_tokens,
      max_cost: overrides.maxCost || spec.budget.max_cost,
    },
  };
}

function checkModels({ document, spec, overrides }: Resolution): void {
  if (!spec.fallback_models.every((model) => MODEL_ID.test(model))) {
    throw keyError(document, ["fallback_models"], `${MODEL_ID_EXPECTED}.`);
  }
  if (MODEL_ID.test(spec.model)) return;
  const problem = `${MODEL_ID_EXPECTED}, not "${spec.model}".`;
  throw overrides.model ? new AxeError("config", `--model ${problem}`) : keyError(document, ["model"], problem);
}

/** Names a key for an error. Finding its line takes a scan of the file, which waits until there is one. */
function placeOf({ document }: Resolution, ...path: KeyPath): () => string {
  return () => `${document.placeOf(path)}: ${path.join(".")}`;
}

function resolveWorkdir(resolution: Resolution, inherited: Inherited | undefined): string {
  const { host, spec, overrides } = resolution;
  const written = overrides.workdir || spec.workdir;
  if (!written) return inherited?.workdir ?? host.fs.realPath(host.cwd());
  const place = overrides.workdir ? () => "--workdir" : placeOf(resolution, "workdir");
  const folder = host.path.resolve(expandPath(host, written, place));
  if (host.fs.stat(folder)?.kind === "folder") return host.fs.realPath(folder);
  throw new AxeError("config", `${place()} ${folder} is not a folder. Create it, or name another.`);
}

function resolveSkill(resolution: Resolution, bases: readonly string[]): Skill | undefined {
  const { host, spec, overrides } = resolution;
  const written = overrides.skill || spec.skill;
  if (!written) return undefined;
  const place = overrides.skill ? () => "--skill" : placeOf(resolution, "skill");
  const name = expandPath(host, written, place);
  if (!overrides.skill) return loadSkill(host, name, bases, place);
  // A bare name must not pick up a stray file of that name, or a project's skill, ahead of the user's own.
  return loadSkill(host, name, /[./\\]/.test(name) ? [host.cwd(), ...bases] : [...bases, host.cwd()], place);
}

async function resolveFiles(resolution: Resolution, workdir: string, warn: Warn): Promise<ContextFile[]> {
  const { host, spec } = resolution;
  if (spec.files.length === 0) return [];
  const globs = spec.files.map((glob) => expandPath(host, glob, placeOf(resolution, "files")));
  const { loadContextFiles } = await import("../config/context-files.ts");
  return loadContextFiles(host, globs, workdir, warn);
}

function resolveMemoryFile(resolution: Resolution, id: string): string | undefined {
  const { host, spec } = resolution;
  if (!spec.memory.enabled) return undefined;
  if (!spec.memory.path) return host.path.join(dataFolder(host), "memory", `${id}.md`);
  return host.path.resolve(expandPath(host, spec.memory.path, placeOf(resolution, "memory", "path")));
}

function resolveArtifacts(resolution: Resolution, workdir: string): Agent["artifacts"] {
  const { host, spec, overrides } = resolution;
  const keep = overrides.keepArtifacts ?? false;
  if (overrides.artifactDir) return { folder: host.path.resolve(overrides.artifactDir), keep };
  if (!spec.artifacts.enabled) return undefined;
  if (!spec.artifacts.dir) return { folder: undefined, keep };
  const folder = expandPath(host, spec.artifacts.dir, placeOf(resolution, "artifacts", "dir"));
  return { folder: host.path.resolve(workdir, folder), keep };
}
