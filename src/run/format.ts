import type { Agent } from "../core/agent.ts";
import type { Review } from "../core/loop.ts";
import type { ResponseFormat } from "../core/model.ts";

export function reviewerFor(_agent: Agent, _format: ResponseFormat): (answer: string) => Review {
  return (answer) => ({ answer });
}
