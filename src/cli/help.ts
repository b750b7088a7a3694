import { AxeError } from "../core/errors.ts";
import { VERSION } from "../version.ts";
import type { Arguments, Flag } from "./arguments.ts";
import type { Cli } from "./cli.ts";
import { COMMANDS, type CommandSpec } from "./commands.ts";
import { HELP } from "./flags.ts";
import { formatTable } from "./table.ts";

const EXAMPLES: Readonly<Record<string, readonly string[]>> = {
  "": ["axe agents init reviewer", "git diff | axe run reviewer", "axe help run"],
  run: [
    "git diff | axe run reviewer",
    'axe run helper -p "Summarise the README" --json',
    'tail -100 app.log | axe run ./triage.toml -p "What broke?" --stdin',
  ],
  map: [
    "axe map classifier -j 16 < reviews.txt | jq -r .content",
    "axe map translator --jsonl --output done.jsonl --max-cost 5 < texts.jsonl",
    "axe map classifier --shard 0/4 --output part-0.jsonl < reviews.txt",
  ],
  test: ["axe test reviewer --record", "axe test --junit report.xml", "axe test --live --model ollama/qwen3"],
  "agents list": ["axe agents list --agents-dir ./agents"],
  "agents show": ["axe agents show reviewer --json"],
  "agents init": ["axe agents init reviewer --agents-dir axe/agents"],
  "agents edit": ['EDITOR="code -w" axe agents edit reviewer'],
  "agents check": ["axe agents check", "axe agents check reviewer"],
  "agents schema": ["axe agents schema > axe/agent.schema.json"],
  runs: ["axe runs --since 7d", "axe runs --agent reviewer --json"],
  "config path": ['cp reviewer.toml "$(axe config path)/agents/"'],
  completion: ['eval "$(axe completion bash)"', "axe completion fish > ~/.config/fish/completions/axe.fish"],
  gc: ["axe gc reviewer --dry-run", "axe gc --all"],
  "mcp serve": ["axe mcp serve reviewer summariser", "axe mcp serve ./triage.toml --workdir ~/project --max-cost 0.25"],
};

export function version(cli: Cli): number {
  cli.print(`axe version ${VERSION}\n`);
  return 0;
}

export function help(cli: Cli, args: Arguments): number {
  const topic = args.words.join(" ");
  const command = COMMANDS.find(({ name }) => name === topic);
  cli.print(command ? describeCommand(command) : describeGroup(topic));
  return 0;
}

export function describeCommand({ name, operands, summary, flags }: CommandSpec): string {
  const usage = ["axe", name, operands, flags.length > 0 ? "[flags]" : ""].filter(Boolean).join(" ");
  const rows = [...flags, HELP].map((flag): [string, string] => [spell(flag), flag.help]);
  return `${summary}\n\nUsage: ${usage}\n\nFlags:\n${formatTable(rows, "  ")}${examplesOf(name)}`;
}

function describeGroup(group: string): string {
  const commands = COMMANDS.filter(({ name }) => group === "" || name.startsWith(`${group} `));
  if (commands.length === 0) throw new AxeError("usage", `there is no command "${group}". See: axe help`);
  const rows = commands.map(({ name, operands, summary }): [string, string] => [`${name} ${operands}`, summary]);
  const title = "axe runs LLM agents as Unix programs.";
  return `${title}\n\nUsage: axe <command> [flags]\n\nCommands:\n${formatTable(rows, "  ")}${examplesOf(group)}`;
}

function spell({ name, short, value = "" }: Flag): string {
  return `${short ? `-${short},` : "   "} --${name} ${value}`;
}

function examplesOf(topic: string): string {
  const examples = EXAMPLES[topic];
  return examples ? `\nExamples:\n${examples.map((example) => `  ${example}\n`).join("")}` : "";
}
