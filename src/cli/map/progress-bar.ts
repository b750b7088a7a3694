import { formatDollars } from "../../core/ledger.ts";
import type { Item } from "../../map/items.ts";
import type { Pace } from "../../map/pace.ts";
import type { Tally } from "../../map/tally.ts";
import type { Cli } from "../cli.ts";
import type { Input } from "./input.ts";

const FRAME_MS = 100;
const BAR_CELLS = 20;

export interface ProgressBar {
  /** Passes the items on, and judges from their lengths how many there will be. */
  count(items: AsyncIterable<Item>): AsyncIterable<Item>;
  /** Leaves the totals on the screen. */
  close(): void;
}

export function openProgressBar(cli: Cli, input: Input, tally: Tally, pace: Pace): ProgressBar {
  const started = cli.host.now();
  let [seen, seenBytes, isAllSeen] = [0, 0, false];

  function describe(): string {
    const total = isAllSeen ? seen : Math.round((seen * (input.size ?? Number.NaN)) / seenBytes);
    const { done, resumed } = tally;
    const rate = (1000 * (done - resumed)) / (cli.host.now() - started);
    const isKnown = total > 0 && total >= done;
    const filled = Math.floor((BAR_CELLS * done) / total);
    const bar = isKnown && `${"█".repeat(filled).padEnd(BAR_CELLS, "░")} ${done}/${isAllSeen ? "" : "~"}${total}`;
    const wait = pace.pauseMs > 0 && `rate limited for ${duration(pace.pauseMs / 1000)}`;
    const left = isKnown && rate > 0 && `${duration((total - done) / rate)} left`;
    return join([bar || `${done} done`, ...factsOf(tally), wait || left]);
  }

  const timer = setInterval(() => cli.setStatus(describe()), FRAME_MS);
  return {
    async *count(items) {
      for await (const item of items) {
        seen++;
        seenBytes = item.end;
        yield item;
      }
      isAllSeen = true;
    },
    close() {
      clearInterval(timer);
      const earlier = tally.resumed > 0 ? ` (${tally.resumed} earlier)` : "";
      const elapsed = duration((cli.host.now() - started) / 1000);
      cli.note(join([`${tally.done} done${earlier}`, ...factsOf(tally), elapsed]), "dim");
    },
  };
}

function factsOf({ failed, ledger: { cost, tokens } }: Tally): (string | false)[] {
  return [failed > 0 && `${failed} failed`, cost ? formatDollars(cost) : `${tokens} tokens`];
}

function join(parts: readonly (string | false)[]): string {
  return parts.filter(Boolean).join(" · ");
}

function duration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
