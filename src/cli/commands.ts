import type { Arguments, Flag } from "./arguments.ts";
import type { Cli } from "./cli.ts";
import { JSON_OUTPUT, OVERRIDES, SEARCH, STRICT, VAR, VERBOSE } from "./flags.ts";
import { run } from "./run.ts";

/** Gives the exit code, or throws what went wrong. */
export type Action = (cli: Cli, args: Arguments) => number | Promise<number>;

export interface CommandSpec {
  readonly name: string;
  /** `<required>`, `[optional]`, and `...` for several. */
  readonly operands: string;
  readonly summary: string;
  readonly flags: readonly Flag[];
  /** Every failure of this command has this code, as in the Go tool. */
  readonly failureCode?: number;
  load(): Action | Promise<Action>;
}

/** Parsing, help, completion and the reference page all read this table. */
export const COMMANDS: readonly CommandSpec[] = [
  {
    name: "run",
    operands: "<agent>",
    summary: "Run an agent: input on stdin, the answer on stdout",
    flags: [
      { name: "prompt", short: "p", value: "TEXT", help: "The user message, in place of stdin" },
      { name: "stdin", help: "Append stdin to --prompt" },
      { name: "no-stdin", help: "Never read stdin" },
      { name: "attach", value: "FILE", help: "Send an image, PDF or text file too (repeatable)" },
      { name: "session", value: "NAME", help: "Continue this stored conversation, or start it" },
      VAR,
      ...OVERRIDES,
      { name: "max-tokens", value: "N", help: "Token budget for the run" },
      { name: "max-cost", value: "DOLLARS", help: "Dollar budget for the run" },
      STRICT,
      { name: "stream", help: "Stream the answer (default: on a terminal)" },
      { name: "json", help: "Print the answer and the run's facts as one line of JSON" },
      { name: "events", help: "Print JSON Lines of what happens; the last is the --json line" },
      VERBOSE,
      { name: "record", value: "FILE", help: "Save the model's replies and the tools' results" },
      { name: "replay", value: "FILE", help: "Run from a recording, with no key, network or side effect" },
      { name: "dry-run", help: "Show what would be sent, and contact nothing" },
      { name: "artifact-dir", value: "DIR", help: "Turn artifacts on, in this folder" },
      { name: "keep-artifacts", help: "Keep the temporary artifacts folder" },
      ...SEARCH,
    ],
    load: () => run,
  },
  {
    name: "map",
    operands: "<agent>",
    summary: "Run an agent once for each line of stdin",
    flags: [
      { name: "jobs", short: "j", value: "N", help: "Run this many items at a time (default: 4)" },
      { name: "jsonl", help: "Read each line as a JSON object: prompt, and optionally id and vars" },
      { name: "prompt", short: "p", value: "TEXT", help: "Put this before each item" },
      { name: "output", short: "o", value: "FILE", help: "Append the results here, and skip the items that it holds" },
      { name: "retry-failed", help: "Run the failed items in --output again" },
      { name: "shard", value: "I/N", help: "Take every Nth item, starting at index I" },
      VAR,
      ...OVERRIDES,
      { name: "max-tokens", value: "N", help: "Token budget for the whole batch" },
      { name: "max-cost", value: "DOLLARS", help: "Dollar budget for the whole batch" },
      STRICT,
      VERBOSE,
      ...SEARCH,
    ],
    load: async () => (await import("./map/index.ts")).map,
  },
  {
    name: "test",
    operands: "[agent...]",
    summary: "Run agents' [[tests]] from their recordings",
    flags: [
      { name: "record", help: "Call the model, and renew the recordings" },
      { name: "live", help: "Call the model, and leave the recordings alone" },
      { name: "model", value: "PROVIDER/MODEL", help: "Call this model for every agent (repeatable with --live)" },
      { name: "only", value: "NAME", help: "Run only the tests of this name (repeatable)" },
      { name: "junit", value: "FILE", help: "Also write a JUnit XML report" },
      ...OVERRIDES.filter(({ name }) => name === "workdir" || name === "timeout"),
      VERBOSE,
      ...SEARCH,
    ],
    load: async () => (await import("./test/index.ts")).test,
  },
  {
    name: "agents list",
    operands: "",
    summary: "List the agents",
    flags: [JSON_OUTPUT, ...SEARCH],
    failureCode: 1,
    load: async () => (await import("./agents/list.ts")).list,
  },
  {
    name: "agents show",
    operands: "<agent>",
    summary: "Show an agent's settings",
    flags: [JSON_OUTPUT, ...SEARCH],
    failureCode: 1,
    load: async () => (await import("./agents/show.ts")).show,
  },
  {
    name: "agents init",
    operands: "<agent>",
    summary: "Create an agent from a template",
    flags: SEARCH,
    failureCode: 1,
    load: async () => (await import("./agents/init.ts")).init,
  },
  {
    name: "agents edit",
    operands: "<agent>",
    summary: "Open an agent in your editor",
    flags: SEARCH,
    failureCode: 1,
    load: async () => (await import("./agents/edit.ts")).edit,
  },
  {
    name: "agents check",
    operands: "[agent]",
    summary: "Report what would fail or surprise, with no model call",
    flags: SEARCH,
    load: async () => (await import("./agents/check.ts")).check,
  },
  {
    name: "agents schema",
    operands: "",
    summary: "Print the JSON Schema of an agent file, for editors",
    flags: [],
    load: async () => (await import("./agents/schema.ts")).schema,
  },
  {
    name: "config init",
    operands: "",
    summary: "Create the config folder",
    flags: [],
    load: async () => (await import("./config.ts")).init,
  },
  {
    name: "config path",
    operands: "",
    summary: "Print the config folder",
    flags: [],
    load: async () => (await import("./config.ts")).path,
  },
  {
    name: "gc",
    operands: "[agent]",
    summary: "Analyse an agent's memory, then trim it",
    flags: [
      { name: "all", help: "Every agent that has memory" },
      { name: "dry-run", help: "Analyse, and trim nothing" },
      { name: "model", value: "PROVIDER/MODEL", help: "Analyse with this model" },
      ...SEARCH,
    ],
    load: async () => (await import("./gc.ts")).gc,
  },
  {
    name: "mcp serve",
    operands: "<agent...>",
    summary: "Offer agents as MCP tools over stdio",
    flags: [
      ...OVERRIDES,
      { name: "max-tokens", value: "N", help: "Token budget for each call" },
      { name: "max-cost", value: "DOLLARS", help: "Dollar budget for each call" },
      VERBOSE,
      ...SEARCH,
    ],
    load: async () => (await import("./serve/index.ts")).serve,
  },
  {
    name: "runs",
    operands: "",
    summary: "List past runs, with their tokens and cost",
    flags: [
      { name: "agent", value: "NAME", help: "Only this agent's runs" },
      { name: "since", value: "WHEN", help: "Only runs since an age (90m, 12h, 7d) or a UTC date (2026-03-01)" },
      JSON_OUTPUT,
    ],
    load: async () => (await import("./runs.ts")).runs,
  },
  {
    name: "completion",
    operands: "<shell>",
    summary: "Print the completion script for bash, zsh, fish or powershell",
    flags: [{ name: "word", value: "TEXT", help: "Complete these words instead, as the script does (repeatable)" }],
    load: async () => (await import("./completion/index.ts")).completion,
  },
  {
    name: "version",
    operands: "",
    summary: "Print the version",
    flags: [],
    load: async () => (await import("./help.ts")).version,
  },
  {
    name: "help",
    operands: "[command...]",
    summary: "Show help and examples",
    flags: [],
    load: async () => (await import("./help.ts")).help,
  },
];
