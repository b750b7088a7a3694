import type { Agent } from "../core/agent.ts";
import { exitCodeOf } from "../core/errors.ts";
import type { RunEvent } from "../core/events.ts";
import { hasAnswer, type RunResult } from "../core/result.ts";
import { toEnvelope } from "../run/envelope.ts";
import type { Arguments } from "./arguments.ts";
import type { Cli } from "./cli.ts";

/** What `axe run` writes to stdout: the answer, the envelope, or events and then the envelope. */
export class RunOutput {
  readonly mode: "text" | "json" | "events";
  readonly #cli: Cli;
  #hasStreamed = false;

  constructor(cli: Cli, args: Arguments) {
    this.#cli = cli;
    this.mode = args.on("events") ? "events" : args.on("json") ? "json" : "text";
  }

  /** A person reads the answer as it is written. */
  get isWatched(): boolean {
    return this.mode === "text" && this.#cli.terminal.stdout.isTerminal();
  }

  /** Whether text may be shown as it arrives. Narration between tool calls must not reach the next program. */
  takesLiveText({ spec }: Agent): boolean {
    if (this.mode !== "text") return this.mode === "events";
    return this.isWatched || spec.tools.length + spec.mcp_servers.length + spec.sub_agents.length === 0;
  }

  listen(event: RunEvent): void {
    if (this.mode === "events") this.#cli.printJson(event);
    else if (event.type === "text") {
      this.#hasStreamed = true;
      this.#cli.print(event.text);
    } else if (event.type === "reply" && event.depth === 0) this.#cli.endLine();
    else if (event.type === "request" && event.depth === 0) this.#hasStreamed = false;
  }

  printAnswer(result: RunResult): void {
    if (this.mode === "text" && hasAnswer(result) && !this.#hasStreamed) this.#cli.print(result.content);
  }

  /** Gives the exit code. */
  finish(result: RunResult): number {
    if (this.mode !== "text") this.#cli.printJson(toEnvelope(result));
    this.#cli.endLine();
    if (result.error) this.#cli.report(result.error);
    return exitCodeOf(result.error);
  }
}
