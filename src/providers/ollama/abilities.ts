import type { ShowResponse } from "ollama";
import { AxeError } from "../../core/errors.ts";
import type { Model } from "../../core/model.ts";
import { ProviderError } from "../error.ts";
import { type Connection, modelOver } from "../exchange.ts";
import type { Wire } from "../wire.ts";
import { ollamaPath } from "../wires/ollama.ts";

/** A local fallback shares the first model's params, and must not fail over an effort that it cannot make. */
export function withOptionalThinking(model: Model): Model {
  let canThink = true;
  return async (request, call) => {
    try {
      if (canThink) return await model(request, call);
    } catch (error) {
      if (!(error instanceof ProviderError && error.detail.includes("does not support thinking"))) throw error;
      canThink = false;
    }
    return model({ ...request, reasoningEffort: undefined }, call);
  };
}

/** Refuses an attached image if the server says that the model cannot see. */
export function withVisionCheck(model: Model, native: Connection): Model {
  let isBlind: boolean | undefined;
  return async (request, call) => {
    const attached = request.messages.flatMap((message) => (message.role === "user" && message.media) || []);
    const image = attached.find(({ mediaType }) => native.wire.media.test(mediaType));
    if (image) isBlind ??= await lacksVision(native, call.signal);
    if (!image || !isBlind) return model(request, call);
    const { provider, model: name } = native.target;
    const fault = `${provider}/${name} cannot see ${image.name ?? "an image"}`;
    throw new AxeError("usage", `${fault}. Use a model for which "ollama show" lists vision.`);
  };
}

async function lacksVision(native: Connection, signal: AbortSignal): Promise<boolean> {
  let isLacking = false;
  const wire: Wire = {
    ...native.wire,
    path: (base) => ollamaPath(base, "show"),
    body: (_, { model }) => ({ model }),
    read: (draft) => ({
      whole({ capabilities }: ShowResponse) {
        isLacking = Array.isArray(capabilities) && !capabilities.includes("vision");
        draft.isComplete = true;
      },
      event() {},
    }),
  };
  const nothing = { system: "", messages: [], tools: [], stream: false, cache: false };
  // A server that does not answer this may still answer the real request, which explains any failure better.
  await modelOver({ ...native, wire })(nothing, { signal }).catch(() => {});
  return isLacking;
}
