import type { RunEvent } from "../core/events.ts";
import { formatDollars } from "../core/ledger.ts";
import { abbreviate } from "../core/text.ts";

/** The `--verbose` line for an event, if it has one. */
export function describeEvent(event: RunEvent): string | undefined {
  const line = describe(event);
  return line && `${"  ".repeat(event.depth)}[${event.agent}] ${line}`;
}

function describe(event: RunEvent): string | undefined {
  switch (event.type) {
    case "start":
      return `model ${event.model}`;
    case "reply": {
      const cost = event.total_cost === undefined ? "" : `, ${formatDollars(event.total_cost)}`;
      const tokens = `${event.input_tokens} in, ${event.output_tokens} out; ${event.total_tokens} tokens so far`;
      return `turn ${event.turn + 1}: ${event.stop_reason} (${tokens}${cost})`;
    }
    case "tool_call":
      return `call ${event.name} ${oneLine(JSON.stringify(event.input))}`;
    case "tool_result":
      return `${event.name} ${event.is_error ? "failed" : "done"} in ${event.duration_ms} ms: ${oneLine(event.output)}`;
    case "retry":
      return `retry ${event.attempt} in ${event.delay_ms} ms: ${oneLine(event.reason, 300)}`;
    case "end":
      return `exit code ${event.exit_code}`;
    default:
      return undefined;
  }
}

function oneLine(text: string, limit = 120): string {
  return abbreviate(text, limit).replace(/\s+/g, " ").trim();
}
