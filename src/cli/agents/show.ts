import { parseAgent } from "../../config/agent-file.ts";
import type { AgentDefinition } from "../../config/agent-schema.ts";
import { agentFolders, findAgent } from "../../config/discovery.ts";
import { maskServer } from "../../config/mask.ts";
import { readToml } from "../../config/toml.ts";
import { isObject } from "../../core/json.ts";
import { openRuntime } from "../../run/runtime.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { searchOf } from "../flags.ts";

/** `axe agents show` */
export function show(cli: Cli, args: Arguments): number {
  const { host } = openRuntime(cli);
  const path = findAgent(host, args.words[0] ?? "", agentFolders(host, searchOf(cli, args)));
  const written = parseAgent(readToml(host, path), cli.warn).written as AgentDefinition;
  const shown = { ...written, mcp_servers: written.mcp_servers?.map(maskServer), path };
  if (args.on("json")) {
    cli.printJson(shown);
    return 0;
  }
  const rows = Object.entries(shown).flatMap(([key, value]) => rowsOf(key, value));
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  const indent = `\n${" ".repeat(width)}`;
  cli.print(
    rows.map(([label, text]) => `${`${label}:`.padEnd(width)}${text.trim().replaceAll("\n", indent)}\n`).join(""),
  );
  return 0;
}

function rowsOf(key: string, value: unknown): [string, string][] {
  if (value === undefined) return [];
  if (Array.isArray(value) && value.some(isObject)) return value.map((table) => [labelOf(key), textOf(table)]);
  if (!isObject(value) || key === "vars") return [[labelOf(key), textOf(value)]];
  const prefix = key === "params" ? "" : `${key.replace(/_config$/, "")}_`;
  return Object.entries(value).map(([inner, each]) => [labelOf(prefix + inner), textOf(each)]);
}

function labelOf(key: string): string {
  const words = key.replace("sub_agents", "sub-agents").replace("mcp", "MCP").replaceAll("_", " ");
  return words.replace(/\b\w/g, (initial) => initial.toUpperCase());
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.join(", ");
  return isObject(value) ? JSON.stringify(value) : String(value ?? "");
}
