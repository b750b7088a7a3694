import type { Attachments } from "../config/attachments.ts";
import { untilAborted } from "../core/abort.ts";
import { type Agent, roomForInput } from "../core/agent.ts";
import { readUpTo } from "../core/bytes.ts";
import { AxeError, reasonOf } from "../core/errors.ts";
import { inputTooLarge } from "../core/limits.ts";
import { decodeText, isBlank } from "../core/text.ts";
import type { RunInput } from "../run/options.ts";
import { describeFile, userMessage } from "../run/prompt.ts";
import type { Vars } from "../run/vars.ts";
import type { Arguments } from "./arguments.ts";
import type { Cli } from "./cli.ts";

const NOTHING: Attachments = { media: [], texts: [], bytes: 0 };

/** Makes the user message from `-p`, stdin and `--attach`. */
export async function readInput(cli: Cli, args: Arguments, agent: Agent, vars: Vars): Promise<RunInput> {
  const prompt = args.text("prompt") ?? "";
  const room = roomForInput(agent);
  const paths = args.all("attach");
  const { media, texts, bytes } =
    paths.length > 0 ? (await import("../config/attachments.ts")).loadAttachments(cli.host, paths, room) : NOTHING;
  const piped = wantsStdin(cli, args, prompt) ? await readStdin(cli, room - bytes) : "";
  const message = userMessage(agent, vars, prompt, piped);
  return { text: texts.reduce((text, file) => `${text}\n\n${describeFile(file)}`, message), media };
}

/** With a prompt, stdin is left alone unless asked for, so that an idle pipe cannot hang the run. */
function wantsStdin(cli: Cli, args: Arguments, prompt: string): boolean {
  const [always, never] = [args.on("stdin"), args.on("no-stdin")];
  if (always && never) throw new AxeError("usage", "--stdin and --no-stdin contradict each other. Drop one.");
  return !never && (always || isBlank(prompt)) && !cli.terminal.stdin.isTerminal();
}

async function readStdin(cli: Cli, room: number): Promise<string> {
  const reading = readUpTo(cli.terminal.stdin.read(), room).catch((error: unknown) => {
    throw new AxeError("usage", `cannot read stdin: ${reasonOf(error)}. Pipe text in, or pass -p.`);
  });
  const { bytes, overflowed } = await untilAborted(reading, cli.signal);
  if (overflowed) throw inputTooLarge("stdin");
  return decodeText(bytes);
}
