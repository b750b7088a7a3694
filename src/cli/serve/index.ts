import { openScope, untilAborted } from "../../core/abort.ts";
import { AxeError } from "../../core/errors.ts";
import { loadAgent } from "../../run/load-agent.ts";
import { openRuntime } from "../../run/runtime.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { loadOptionsOf } from "../flags.ts";
import { openCalls } from "./calls.ts";
import { offersOf } from "./offers.ts";

/** `axe mcp serve` */
export async function serve(cli: Cli, args: Arguments): Promise<number> {
  const runtime = openRuntime(cli);
  const loadOptions = loadOptionsOf(cli, args);
  const verbose = args.on("verbose") ?? false;
  const offers = offersOf(await Promise.all(args.words.map((name) => loadAgent(cli.host, name, loadOptions))));
  if (cli.terminal.stdin.isTerminal()) cli.note("Waiting for an MCP client on stdin. Ctrl-C stops.", "dim");

  await cli.host.net.loadFetchGlobals();
  const { answerRequests } = await import("./server.ts");
  const session = openScope(cli.signal);
  const calls = openCalls(cli, { runtime, loadOptions, signal: session.signal, verbose });
  try {
    await untilAborted(answerRequests(cli, offers, calls), cli.signal);
    return 0;
  } finally {
    // Nobody is left to read an answer, so no run may go on spending.
    session.abort(new AxeError("interrupted", "the client has closed the connection"));
    await calls.ended();
  }
}
