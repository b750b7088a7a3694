import { AxeError } from "../../core/errors.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { candidatesFor } from "./candidates.ts";
import { SCRIPTS } from "./scripts.ts";

/** `axe completion`. It prints a shell's script, which calls it again with `--word` at each press of Tab. */
export function completion(cli: Cli, args: Arguments): number {
  const [shell = ""] = args.words;
  const script = SCRIPTS.get(shell);
  if (!script) {
    throw new AxeError(
      "usage",
      `there is no completion for "${shell}". Choose from: ${[...SCRIPTS.keys()].join(", ")}`,
    );
  }
  const words = args.all("word");
  if (words.length === 0) cli.print(script);
  else {
    const lines = candidatesFor(cli.host, words).map(({ word, help }) => `${word}\t${help}\n`);
    cli.print(lines.join(""));
  }
  return 0;
}
