import { formatDollars } from "../core/ledger.ts";
import { abbreviate } from "../core/text.ts";
import type { Cli } from "./cli.ts";
import type { Progress } from "./progress.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;

/** One live line on stderr: what is running, the time, the tokens and the cost. */
export function openStatusLine(cli: Cli): Progress {
  const started = cli.host.now();
  const calls = new Map<string, string>();
  let activity = "starting";
  let spent = "";
  let isAnswering = false;

  const timer = setInterval(() => {
    const elapsed = cli.host.now() - started;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    const doing = abbreviate([...calls.values()].join(", ") || activity, 50);
    if (!isAnswering) cli.setStatus(`${frame} ${doing} · ${(elapsed / 1000).toFixed(1)} s${spent}`);
  }, FRAME_MS);

  return {
    listen(event) {
      isAnswering = event.type === "text";
      if (event.type === "request") activity = `${event.agent} is thinking`;
      if (event.type === "retry") activity = `${event.agent} is waiting for retry ${event.attempt}`;
      if (event.type === "tool_call" && event.name !== "call_agent") calls.set(event.agent + event.id, event.name);
      if (event.type === "tool_result") calls.delete(event.agent + event.id);
      if (event.type === "reply") {
        const cost = event.total_cost ? ` · ${formatDollars(event.total_cost)}` : "";
        spent = ` · ${event.total_tokens} tokens${cost}`;
      }
    },
    close() {
      clearInterval(timer);
      cli.setStatus("");
    },
  };
}
