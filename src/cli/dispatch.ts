import { AxeError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";
import { Arguments } from "./arguments.ts";
import { COMMANDS, type CommandSpec } from "./commands.ts";
import { HELP } from "./flags.ts";

/** Finds the command that a command line names, and parses the rest for it. */
export function parseCommandLine(tokens: readonly string[]): { command: CommandSpec; args: Arguments } {
  if (tokens[0] === "--version") return parseCommandLine(["version"]);
  const { command, rest } = locateCommand(tokens);
  if (!command) return parseCommandLine(["help", ...helpTopic(tokens)]);

  const args = new Arguments(rest, [...command.flags, HELP], command.name);
  if (args.on("help")) return parseCommandLine(["help", ...command.name.split(" ")]);
  checkOperands(command, args.words);
  return { command, args };
}

/** `rest` is the tokens without the command's name. */
export function locateCommand(tokens: readonly string[]): { command?: CommandSpec; rest: readonly string[] } {
  const [first = -1, second = -1] = wordPositions(tokens);
  const group = tokens[first] ?? "";
  const command = COMMANDS.find(({ name }) => name === group || name === `${group} ${tokens[second]}`);
  if (!command) return { rest: tokens };
  return { command, rest: tokens.filter((_, at) => at !== first && (at !== second || command.name === group)) };
}

/** Flags may come before the command, so their values are not words. */
function wordPositions(tokens: readonly string[]): number[] {
  return [...tokens.keys()].filter((at) => !tokens[at]?.startsWith("-") && !takesValue(tokens[at - 1]));
}

export function takesValue(token: string = ""): boolean {
  return (
    token.startsWith("-") &&
    COMMANDS.some(({ flags }) =>
      flags.some(({ name, short, value }) => value && [`--${name}`, `-${short}`].includes(token)),
    )
  );
}

/** A bare `axe` or `axe agents` asks for help. Anything else that names no command is a mistake. */
function helpTopic(tokens: readonly string[]): string[] {
  const [group = "", word] = wordPositions(tokens).map((at) => tokens[at]);
  const names = COMMANDS.map(({ name }) => name);
  const isGroup = group === "" || names.some((name) => name.startsWith(`${group} `));
  if (isGroup && word === undefined) {
    const flags = tokens.filter((token) => token !== group);
    new Arguments(flags, [HELP], group);
    return group ? [group] : [];
  }
  const typed = isGroup ? `${group} ${word}` : group;
  const known = isGroup ? names : names.map((name) => name.split(" ")[0] ?? name);
  throw new AxeError("usage", `unknown command "${typed}".${didYouMean(typed, known) || " See: axe help"}`);
}

function checkOperands({ name, operands }: CommandSpec, words: readonly string[]): void {
  const usage = `Usage: axe ${name} ${operands}`.trimEnd();
  const most = operands.includes("...") ? Infinity : operands ? 1 : 0;
  if (operands.startsWith("<") && words.length === 0) throw new AxeError("usage", `missing ${operands}. ${usage}`);
  if (words.length <= most) return;
  const hint = name === "run" ? ' Give a message with -p "...", or on stdin.' : "";
  throw new AxeError("usage", `unexpected argument "${words[most]}".${hint} ${usage}`);
}
