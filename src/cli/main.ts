import { AxeError, exitCodeOf, type FailureKind, toAxeError } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import type { SignalName, Terminal } from "../host/terminal.ts";
import { Cli } from "./cli.ts";
import { parseCommandLine } from "./dispatch.ts";

const SIGNAL_KINDS: Record<SignalName, FailureKind> = {
  SIGINT: "interrupted",
  SIGTERM: "terminated",
  SIGHUP: "hangup",
};

/** How long a command may tidy up after a signal. */
const GRACE_MS = 2000;

/** The program, on either host. */
export async function main(host: Host, terminal: Terminal): Promise<never> {
  const cli = new Cli(host, terminal);
  let signalled: AxeError | undefined;
  terminal.onSignal((name) => {
    if (name === "SIGINT" && cli.ignoresInterrupt) return;
    if (signalled) terminal.exit(exitCodeOf(signalled));
    signalled = new AxeError(SIGNAL_KINDS[name], `stopped by ${name}`);
    cli.abort(signalled);
    setTimeout(() => terminal.exit(exitCodeOf(signalled)), GRACE_MS);
  });

  const code = await execute(cli);
  cli.setStatus("");
  await cli.flush();
  return terminal.exit(exitCodeOf(signalled ?? cli.outputFailure) || code);
}

async function execute(cli: Cli): Promise<number> {
  let failureCode: number | undefined;
  try {
    const { command, args } = parseCommandLine(cli.terminal.args);
    failureCode = command.failureCode;
    return await (await command.load())(cli, args);
  } catch (caught) {
    const error = toAxeError(caught);
    cli.report(error);
    return failureCode ?? exitCodeOf(error);
  }
}
