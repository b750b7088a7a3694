import { createParser } from "eventsource-parser";
import type { Framing } from "../wire.ts";

export const splitServerSentEvents: Framing = (onEvent) => {
  const decoder = new TextDecoder();
  const parser = createParser({ onEvent: ({ data }) => onEvent(data) });
  return {
    push: (bytes) => parser.feed(decoder.decode(bytes, { stream: true })),
    // Some servers leave out the blank line after their last event.
    end: () => parser.feed("\n\n"),
  };
};
