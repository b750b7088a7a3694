import type { Model } from "../../core/model.ts";
import { type Connection, modelOver } from "../exchange.ts";
import { wire } from "../wires/ollama.ts";
import { withOptionalThinking, withVisionCheck } from "./abilities.ts";
import { withContextCheck, withRoomyContext } from "./context.ts";

/** Ollama drops what a model has no room or no eyes for, and answers all the same. This keeps that from happening. */
export function guardOllama(model: Model, connection: Connection): Model {
  const { target } = connection;
  const native: Connection = { ...connection, wire, target: { ...target, api: "ollama" } };
  const fitted =
    target.api === "ollama"
      ? withRoomyContext(withOptionalThinking(model), target)
      : withContextCheck(model, modelOver(native), target);
  return withVisionCheck(fitted, native);
}
