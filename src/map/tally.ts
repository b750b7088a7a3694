import { AxeError } from "../core/errors.ts";
import { formatDollars, type Ledger } from "../core/ledger.ts";
import { NO_USAGE } from "../core/model.ts";
import { plural } from "../core/text.ts";
import type { ResultLine } from "./result-line.ts";

/** How the batch stands, with the results of earlier runs. */
export class Tally {
  readonly ledger: Ledger;
  done = 0;
  failed = 0;
  /** How many of `done` the output file held at the start. */
  resumed = 0;
  #firstFailure: ResultLine | undefined;

  constructor(ledger: Ledger) {
    this.ledger = ledger;
  }

  add(line: ResultLine): void {
    this.done++;
    if (!line.error) return;
    this.failed++;
    if (line.index < (this.#firstFailure?.index ?? Infinity)) this.#firstFailure = line;
  }

  /** What an earlier run spent counts too, or every restart would get the whole budget anew. */
  addStored(line: ResultLine): void {
    const [input, output] = [Number(line.total_input_tokens) || 0, Number(line.total_output_tokens) || 0];
    const cost = typeof line.cost === "number" ? line.cost : undefined;
    if (input + output > 0 || cost) this.ledger.record({ ...NO_USAGE, input, output }, cost);
    this.resumed++;
    this.add(line);
  }

  /** Says that items failed, if any did. */
  failure(fix: string): AxeError | undefined {
    if (!this.#firstFailure) return undefined;
    const { id, error } = this.#firstFailure;
    const first = `The first, with id ${JSON.stringify(id)}: ${error?.message}`;
    return new AxeError("request", `${this.failed} of ${plural(this.done, "item")} failed.${fix} ${first}`);
  }

  /** Says that the batch's budget is reached, if it is. */
  overrun(): AxeError | undefined {
    const overrun = this.ledger.overrun();
    const { tokens, cost, budget } = this.ledger;
    const reached = (spent: string, flag: string): AxeError =>
      new AxeError("budget", `the batch has used ${spent}, with ${plural(this.done, "item")} done. Raise ${flag}.`);
    if (budget.maxTokens > 0 && tokens >= budget.maxTokens) {
      return reached(`${tokens} of ${budget.maxTokens} tokens`, "--max-tokens");
    }
    if (!overrun || cost === undefined) return overrun;
    return reached(`${formatDollars(cost)} of ${formatDollars(budget.maxCost)}`, "--max-cost");
  }
}
