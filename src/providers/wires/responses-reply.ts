import type { Response, ResponseOutputItem, ResponseStreamEvent } from "openai/resources/responses/responses";
import type { Stop } from "../../core/model.ts";
import type { Draft } from "../draft.ts";
import { Fault } from "../fault.ts";
import type { Reader } from "../wire.ts";

const STOPS: Record<string, Stop> = { content_filter: "refusal" };

export function readResponses(draft: Draft): Reader {
  let items: ResponseOutputItem[] = [];
  let hasStreamedText = false;

  function readResponse(response: Response): void {
    const { status = "completed", usage } = response;
    if (status !== "completed" && status !== "incomplete") {
      throw new Fault({ type: "reported", error: response.error ?? "the response did not complete" });
    }
    // The items that were streamed come first, because the summary may leave out their encrypted reasoning.
    if (response.output?.length > items.length) items = response.output;
    draft.model = response.model;
    draft.setStop(response.incomplete_details?.reason ?? status, STOPS, status === "incomplete" ? "length" : "end");
    draft.setUsage({
      input: usage?.input_tokens,
      output: usage?.output_tokens,
      cacheRead: usage?.input_tokens_details?.cached_tokens,
      cacheWrite: usage?.input_tokens_details?.cache_write_tokens,
    });
    draft.setCost((usage as { cost?: number } | undefined)?.cost);
  }

  /** Gives the item as it may be sent back. */
  function readItem(item: ResponseOutputItem): ResponseOutputItem {
    if (item.type === "function_call") {
      return { ...item, arguments: JSON.stringify(draft.addCall(item.call_id, item.name, item.arguments)) };
    }
    for (const part of item.type === "message" ? item.content : []) {
      if (part.type === "refusal") draft.refuse();
      else if (part.type === "output_text" && !hasStreamedText) draft.addText(part.text);
    }
    return item;
  }

  return {
    whole(response: Response) {
      if (Array.isArray(response.output)) readResponse(response);
    },
    event(event: ResponseStreamEvent) {
      if (event.type === "response.output_text.delta") {
        hasStreamedText = true;
        draft.addText(event.delta);
      } else if (event.type === "response.output_item.done") items.push(event.item);
      else if (event.type === "error") throw new Fault({ type: "reported", error: event });
      else if (event.type === "response.failed") readResponse({ ...event.response, status: "failed" });
      else if (event.type === "response.completed" || event.type === "response.incomplete") {
        readResponse(event.response);
        draft.hasEnded = true;
      }
    },
    finish() {
      const echo = items.map(readItem);
      // Nothing is stored, so reasoning can go back only with its content. Without it, the turn is written afresh.
      const reasoning = echo.filter((item) => item.type === "reasoning");
      const isNeeded = reasoning.length > 0 || echo.some((item) => item.type === "message" && item.phase);
      if (isNeeded && reasoning.every((item) => item.encrypted_content || item.content?.length)) draft.echo = echo;
    },
  };
}
