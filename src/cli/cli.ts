import { AxeError, codeOf, type FailureKind, reasonOf } from "../core/errors.ts";
import { Secrets } from "../core/secrets.ts";
import type { Host } from "../host/host.ts";
import type { Terminal } from "../host/terminal.ts";

/** These end the program without a word, as they would any other filter. */
const QUIET: readonly FailureKind[] = ["interrupted", "terminated", "hangup", "closed"];

const COLORS = { error: 31, warning: 33, good: 32, dim: 2 } as const;
type Color = keyof typeof COLORS;

/** What a command works with. All output goes through here, where secrets and control sequences are taken out. */
export class Cli {
  readonly host: Host;
  readonly terminal: Terminal;
  readonly secrets = new Secrets();
  /** Why stdout could not be written, if it could not. */
  outputFailure: AxeError | undefined;
  /** Set while another program has the terminal, since Ctrl-C is then meant for it. */
  ignoresInterrupt = false;
  readonly #controller = new AbortController();
  readonly #said = new Set<string>();
  #stdoutDone: Promise<void> | undefined;
  #stderrDone: Promise<void> | undefined;
  #hasStatus = false;
  #isMidLine = false;

  constructor(host: Host, terminal: Terminal) {
    this.host = host;
    this.terminal = terminal;
  }

  /** Aborted, with an `AxeError`, by a signal or by a stdout that has closed. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  abort(reason: AxeError): void {
    this.#controller.abort(reason);
  }

  /** Writes to stdout. */
  print(text: string): void {
    if (text === "" || this.outputFailure) return;
    const { stdout } = this.terminal;
    const safe = this.secrets.redact(text);
    this.setStatus("");
    this.#isMidLine = !text.endsWith("\n");
    this.#stdoutDone = stdout.write(stdout.isTerminal() ? harmless(safe) : safe).catch((error: unknown) => {
      const kind = codeOf(error) === "EPIPE" || codeOf(error) === "ECONNRESET" ? "closed" : "storage";
      this.outputFailure ??= new AxeError(kind, `cannot write to stdout: ${reasonOf(error)}.`);
      this.report(this.outputFailure);
      this.abort(this.outputFailure);
    });
  }

  /** Writes one line of JSON to stdout. */
  printJson(value: unknown): void {
    const json = JSON.stringify(value);
    const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
    this.print(`${this.terminal.stdout.isTerminal() ? json.replace(/[\x7f-\x9f]/g, escaped) : json}\n`);
  }

  /** On a terminal, ends a line of stdout that was left open. */
  endLine(): void {
    if (this.#isMidLine && this.terminal.stdout.isTerminal()) this.print("\n");
  }

  /** Writes a line to stderr. */
  note(message: string, color?: Color, label = ""): void {
    const text = harmless(this.secrets.redact(message));
    this.endLine();
    this.setStatus("");
    this.#writeStderr(label ? `${this.#paint(label, color)} ${text}\n` : `${this.#paint(text, color)}\n`);
  }

  readonly warn = (message: string): void => {
    this.#sayOnce(message, "warning", "axe: warning:");
  };

  report(error: AxeError): void {
    if (!QUIET.includes(error.kind)) this.#sayOnce(error.message, "error", "axe:");
  }

  #sayOnce(message: string, color: Color, label: string): void {
    if (!this.#said.has(message)) this.note(message, color, label);
    this.#said.add(message);
  }

  get canShowStatus(): boolean {
    return this.terminal.stderr.isTerminal() && this.host.env.TERM !== "dumb";
  }

  /** Redraws the one live line on stderr. Any other output wipes it, and it never breaks into a line of the answer. */
  setStatus(text: string): void {
    if (text === "" ? !this.#hasStatus : this.#isMidLine) return;
    this.#hasStatus = text !== "";
    const line = harmless(this.secrets.redact(text)).replace(/\s/g, " ");
    // Wrapping is off while it is drawn, so a line that is too wide still takes one row.
    this.#writeStderr(line ? `\r\x1b[K\x1b[?7l${this.#paint(line, "dim")}\x1b[?7h` : "\r\x1b[K");
  }

  /** Settles once the readers have taken all that was written. */
  async flush(): Promise<void> {
    await this.#stdoutDone;
    await this.#stderrDone;
  }

  #paint(text: string, color: Color | undefined): string {
    return color && !this.host.env.NO_COLOR && this.canShowStatus ? `\x1b[${COLORS[color]}m${text}\x1b[0m` : text;
  }

  #writeStderr(text: string): void {
    this.#stderrDone = this.terminal.stderr.write(text).catch(() => {});
  }
}

/** Shows control characters as symbols, so that text cannot move the cursor, retitle a window or set the clipboard. */
function harmless(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
  return text.replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, (control) => {
    if (control === "\r") return "";
    return control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd";
  });
}
