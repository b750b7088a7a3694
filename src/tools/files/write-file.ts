import type { Run } from "../../core/run.ts";
import { encodeText } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import { textInput } from "../input.ts";
import { fileTool, save } from "./file-tool.ts";

export function writeFileTool(run: Run): Tool {
  return fileTool(run, {
    name: "write_file",
    description: "Create a file, or replace all of its content. Missing folders are made.",
    verb: "write",
    properties: { content: { type: "string", description: "The file's whole text." } },
    artifactByDefault: run.artifacts !== undefined && run.agent.spec.artifacts.default_write,
    work(path, input, given) {
      if (given.endsWith("/")) throw new Error("that is the name of a folder");
      // A misspelt parameter must not cost a file its text.
      const fallback = run.host.fs.stat(path)?.size ? undefined : "";
      const bytes = encodeText(textInput(input, "content", fallback));
      save(run, path, bytes);
      return `wrote ${bytes.length} bytes to ${given}`;
    },
  });
}
