import { agentFolders, listAgents } from "../../config/discovery.ts";
import { expandPath } from "../../config/expand.ts";
import type { Host } from "../../host/host.ts";
import { Arguments } from "../arguments.ts";
import { COMMANDS, type CommandSpec } from "../commands.ts";
import { locateCommand, takesValue } from "../dispatch.ts";
import { HELP } from "../flags.ts";
import { SCRIPTS } from "./scripts.ts";

export interface Candidate {
  readonly word: string;
  readonly help: string;
}

/** What the last of the words could become. Given none, the shells offer file names. */
export function candidatesFor(host: Host, words: readonly string[]): Candidate[] {
  const [before, typed = ""] = [words.slice(0, -1), words.at(-1)];
  if (takesValue(before.at(-1))) return [];
  const { command, rest } = locateCommand(before);
  const all = typed.startsWith("-")
    ? flagsOf(command)
    : command
      ? operandsOf(host, command, rest)
      : commandsAfter(rest);
  // A file's name may hold a line break or an escape sequence.
  return all.filter(({ word }) => word.startsWith(typed) && !/\p{Cc}/u.test(word));
}

function flagsOf(command: CommandSpec | undefined): Candidate[] {
  return [...(command?.flags ?? []), HELP].map(({ name, help }) => ({ word: `--${name}`, help }));
}

function commandsAfter(words: readonly string[]): Candidate[] {
  const prefix = words.map((word) => `${word} `).join("");
  const next = new Map<string, string>();
  for (const { name, summary } of COMMANDS.filter((each) => each.name.startsWith(prefix))) {
    const [word = "", inner] = name.slice(prefix.length).split(" ");
    next.set(word, inner ? [next.get(word) ?? [], inner].flat().join(", ") : summary);
  }
  return [...next].map(([word, help]) => ({ word, help }));
}

function operandsOf(host: Host, { name, operands, flags }: CommandSpec, tokens: readonly string[]): Candidate[] {
  const args = new Arguments(tokens, [...flags, HELP], name);
  if (args.words.length > 0 && !operands.includes("...")) return [];
  if (operands.includes("command")) return commandsAfter(args.words);
  if (operands.includes("shell")) return [...SCRIPTS.keys()].map((word) => ({ word, help: "shell" }));
  // `agents init` wants a name that is not taken.
  if (!operands.includes("agent") || name === "agents init") return [];

  // The shell has not expanded the line yet.
  const agentsDir = expandPath(host, args.text("agents-dir") ?? "", () => "--agents-dir");
  const agents = listAgents(host, agentFolders(host, { agentsDir, noLocal: args.on("no-local") }));
  return [...agents.keys()].filter((word) => !args.words.includes(word)).map((word) => ({ word, help: "agent" }));
}
