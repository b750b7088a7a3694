import type { RunEvent } from "../core/events.ts";
import type { Cli } from "./cli.ts";

export interface Progress {
  listen(event: RunEvent): void;
  close(): void;
}

/** Tells stderr about a run: its warnings, the `--verbose` lines, and on a terminal the status line. */
export async function openProgress(cli: Cli, verbose = false): Promise<Progress> {
  const describe = verbose ? (await import("./verbose.ts")).describeEvent : undefined;
  const status = cli.canShowStatus ? (await import("./status-line.ts")).openStatusLine(cli) : undefined;
  return {
    listen(event) {
      if (event.type === "warning") cli.warn(event.message);
      const line = describe?.(event);
      if (line) cli.note(line, "dim");
      status?.listen(event);
    },
    close: () => status?.close(),
  };
}
