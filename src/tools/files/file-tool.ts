import { reasonOf } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Run } from "../../core/run.ts";
import { abbreviate } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import type { FileInfo, Host } from "../../host/host.ts";
import { isWithin } from "../../storage/paths.ts";
import { replaceFile } from "../../storage/replace-file.ts";
import { PathGuard } from "../guard/path-guard.ts";
import { filledTextInput, flagInput } from "../input.ts";
import { asFileCall } from "../turns.ts";

/** The most of a file or a listing that one call returns. */
export const MAX_RESULT_BYTES = 128 * 1024;

export interface FileTool {
  readonly name: string;
  readonly description: string;
  readonly verb: "list" | "read" | "write" | "edit";
  /** Besides `path` and `artifact`. */
  readonly properties?: JsonObject;
  readonly required?: readonly string[];
  readonly artifactByDefault?: boolean;
  /** `path` has passed the guard. `given` is how the model wrote it. */
  work(path: string, input: JsonObject, given: string): string;
}

/** What the four file tools share: `path` and `artifact`, the guard, and the wording of a failure. */
export function fileTool(run: Run, tool: FileTool): Tool {
  const { name, description, verb, required = [], artifactByDefault = false } = tool;
  const guard = new PathGuard(run.host, run.agent);
  const properties: JsonObject = {
    path: { type: "string", description: "Relative to the working directory." },
    ...tool.properties,
  };
  if (run.artifacts) {
    const meaning = "Take the path in the artifacts folder, which this run's agents share.";
    properties.artifact = { type: "boolean", description: `${meaning} Default: ${artifactByDefault}.` };
  }

  function call(input: JsonObject): string {
    const given = filledTextInput(input, "path");
    try {
      const root = rootOf(run, flagInput(input, "artifact", artifactByDefault));
      const path = verb === "list" || verb === "read" ? guard.forReading(given, root) : guard.forWriting(given, root);
      if (verb !== "write" && isOnlyAnArtifact(run, root, path)) {
        throw new Error('it is not in the working directory, but in the artifacts. Set "artifact" to true');
      }
      return tool.work(path, input, given);
    } catch (error) {
      throw new Error(`cannot ${verb} ${abbreviate(given, 200)}: ${reasonOf(error)}`);
    }
  }

  return {
    name,
    description,
    parameters: { type: "object", properties, required: ["path", ...required] },
    run: (input) => asFileCall(run, () => ({ text: call(input) })),
  };
}

function rootOf({ agent, artifacts }: Run, isArtifact: boolean): string {
  if (!isArtifact) return agent.workdir;
  if (artifacts) return artifacts.folder;
  throw new Error('artifacts are off for this agent. Leave out "artifact"');
}

/** With `default_write`, a model that reads back what it wrote would otherwise be told that there is no such file. */
function isOnlyAnArtifact({ host: { fs, path: paths }, artifacts }: Run, root: string, path: string): boolean {
  return !!artifacts && !fs.lstat(path) && !!fs.lstat(paths.join(artifacts.folder, paths.relative(root, path)));
}

/** Refuses all but a plain file. Opening a pipe or a device could block for ever. */
export function plainFileAt(host: Host, path: string): FileInfo {
  const info = host.fs.stat(path);
  if (!info) throw new Error("no such file");
  if (info.kind === "file") return info;
  throw new Error(info.kind === "folder" ? "it is a folder" : "it is a pipe, a socket or a device");
}

export function save({ host, agent, artifacts }: Run, path: string, bytes: Uint8Array): void {
  // Replacing a file needs only a writable folder, so the system would not stop this.
  if (host.fs.stat(path) && !(plainFileAt(host, path).mode & 0o222)) throw new Error("the file is read-only");
  if (host.fs.stat(host.path.dirname(path))?.kind === "file") throw new Error("part of the path is not a folder");
  replaceFile(host, path, bytes);
  if (artifacts && isWithin(host, artifacts.folder, path)) {
    artifacts.credit(host.path.relative(artifacts.folder, path), agent.spec.name);
  }
}
