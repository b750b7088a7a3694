import type { Framing } from "../wire.ts";

export const splitLines: Framing = (onEvent) => {
  const decoder = new TextDecoder();
  let unfinished: string[] = [];
  const endLine = (): void => {
    onEvent(unfinished.join("").trim());
    unfinished = [];
  };
  return {
    push(bytes) {
      for (const [index, piece] of decoder.decode(bytes, { stream: true }).split("\n").entries()) {
        if (index > 0) endLine();
        unfinished.push(piece);
      }
    },
    end: endLine,
  };
};
