import type { Run } from "../../core/run.ts";
import { headBytes } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import type { Host } from "../../host/host.ts";
import { fileTool, MAX_RESULT_BYTES } from "./file-tool.ts";

export function listDirectoryTool(run: Run): Tool {
  return fileTool(run, {
    name: "list_directory",
    description: 'List a folder: one name a line, with "/" after folders. The path "." is the working directory.',
    verb: "list",
    work: (path) => listFolder(run.host, path),
  });
}

function listFolder(host: Host, folder: string): string {
  const kind = host.fs.stat(folder)?.kind;
  if (kind !== "folder") throw new Error(kind ? "it is not a folder" : "no such folder");
  const entries = host.fs.list(folder).sort((a, b) => (a.name < b.name ? -1 : 1));
  const whole = entries.map(({ name, kind }) => `${onOneLine(name)}${kind === "folder" ? "/" : ""}\n`).join("");
  const head = headBytes(whole, MAX_RESULT_BYTES);
  if (head.length === whole.length) return whole.slice(0, -1) || "[the folder is empty]";
  const shown = head.split("\n").slice(0, -1);
  return `${shown.join("\n")}\n[truncated: these are the first ${shown.length} of ${entries.length} names]`;
}

function onOneLine(name: string): string {
  return /[\r\n]/.test(name) ? JSON.stringify(name) : name;
}
