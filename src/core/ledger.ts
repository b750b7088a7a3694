import { AxeError } from "./errors.ts";
import { addUsage, NO_USAGE, type Usage } from "./model.ts";

/** Zero means no limit. */
export interface Budget {
  readonly maxTokens: number;
  readonly maxCost: number;
}

export const NO_BUDGET: Budget = { maxTokens: 0, maxCost: 0 };

/** What a run and its sub-agents have spent. Spending counts against every ledger above it too. */
export class Ledger {
  readonly budget: Budget;
  readonly #parent: Ledger | undefined;
  usage: Usage = NO_USAGE;
  #dollars = 0;
  #replies = 0;
  #pricedReplies = 0;

  constructor(budget: Budget, parent?: Ledger) {
    this.budget = budget;
    this.#parent = parent;
  }

  get tokens(): number {
    return this.usage.input + this.usage.output;
  }

  /** Unknown unless every reply had a price, since part of a bill would read as all of it. */
  get cost(): number | undefined {
    if (this.#replies === 0 || this.#pricedReplies < this.#replies) return undefined;
    return Math.round(this.#dollars * 1e10) / 1e10;
  }

  /** Under the tightest cap here or above. Infinity with no cap. */
  get dollarsLeft(): number {
    const own = this.budget.maxCost > 0 ? this.budget.maxCost - this.#dollars : Infinity;
    return Math.min(own, this.#parent?.dollarsLeft ?? Infinity);
  }

  record(usage: Usage, cost: number | undefined): void {
    this.usage = addUsage(this.usage, usage);
    this.#replies += 1;
    if (cost !== undefined) {
      this.#pricedReplies += 1;
      this.#dollars += cost;
    }
    this.#parent?.record(usage, cost);
  }

  /** The failure to stop with, once this budget or one above it, up to `widest`, is reached. */
  overrun(widest?: Ledger): AxeError | undefined {
    const { maxTokens, maxCost } = this.budget;
    if (maxTokens > 0 && this.tokens >= maxTokens) {
      const spent = `${this.tokens} of ${maxTokens} tokens`;
      return new AxeError("budget", `budget reached: used ${spent}. Raise budget.max_tokens or --max-tokens.`);
    }
    // Sums of decimal prices are inexact, and a cap that is met exactly has been reached.
    if (maxCost > 0 && this.#dollars >= maxCost - 1e-12) {
      const spent = `${formatDollars(this.#dollars)} of ${formatDollars(maxCost)}`;
      return new AxeError("budget", `budget reached: spent ${spent}. Raise budget.max_cost or --max-cost.`);
    }
    if (maxCost > 0 && this.#pricedReplies < this.#replies) {
      const problem = `the cap of ${formatDollars(maxCost)} cannot be kept: a reply came without its cost or token counts`;
      return new AxeError("budget", `${problem}. Use a provider that reports them, or remove the cap.`);
    }
    return this === widest ? undefined : this.#parent?.overrun(widest);
  }
}

export function formatDollars(dollars: number): string {
  const isSmall = dollars > 0 && dollars < 0.1;
  return `$${dollars.toFixed(isSmall ? Math.min(10, 2 - Math.floor(Math.log10(dollars))) : 2)}`;
}
