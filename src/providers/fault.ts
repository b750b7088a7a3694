import type { HttpResponse } from "../host/host.ts";

export type FaultFacts =
  | { readonly type: "status"; readonly response: HttpResponse; readonly text: string }
  /** An error inside a reply whose status was 200. */
  | { readonly type: "reported"; readonly error: unknown }
  | { readonly type: "unreadable"; readonly text: string }
  | { readonly type: "cut" | "idle" | "too_large" };

/** What went wrong in an exchange, before it is put into words. The words load only when a run needs them. */
export class Fault extends Error {
  readonly facts: FaultFacts;

  constructor(facts: FaultFacts) {
    super(facts.type);
    this.facts = facts;
  }
}
