import type { Model, ModelRequest } from "../../core/model.ts";
import { ProviderError } from "../error.ts";
import type { Target } from "../target.ts";

const OVERFLOW = /exceeds? the (available )?context|longer than the context/i;
/** Room for the chat template and the answer. */
const SPARE_TOKENS = 4096;
const TOKENS_PER_IMAGE = 4096;

/**
 * Asks again with a larger context when the prompt does not fit, and keeps that size for later turns.
 * Ollama does not say how many tokens it needs, and memory grows with the size, so it starts from a guess and doubles.
 */
export function withRoomyContext(model: Model, { model: name }: Target): Model {
  let size: number | undefined;
  return async (request, call) => {
    for (;;) {
      try {
        return await model({ ...request, numCtx: request.numCtx ?? size }, call);
      } catch (error) {
        if (!(error instanceof ProviderError && OVERFLOW.test(error.detail))) throw error;
        if (request.numCtx) {
          throw tooLong(
            `params.num_ctx (${request.numCtx} tokens) of ollama/${name}. Raise it, remove it, or send less.`,
          );
        }
        const { likely, most } = tokensNeeded(request);
        // The server silently lowers the size to the model's own limit.
        if (size && size >= most) {
          throw tooLong(
            `the largest context of ollama/${name}, so no params.num_ctx helps. Send less, or use another model.`,
          );
        }
        size = Math.max(2 * (size ?? 0), 2 ** Math.ceil(Math.log2(likely)));
      }
    }
  };
}

function tokensNeeded({ system, tools, messages, maxTokens = 0 }: ModelRequest): { likely: number; most: number } {
  let characters = system.length + JSON.stringify(tools).length;
  let fixed = Math.max(SPARE_TOKENS, maxTokens);
  for (const message of messages) {
    if (message.role === "assistant") characters += JSON.stringify(message).length;
    else {
      for (const { text, media = [] } of message.role === "tool" ? message.results : [message]) {
        characters += text.length;
        fixed += TOKENS_PER_IMAGE * media.length;
      }
    }
  }
  // At worst a token is a byte, and a UTF-16 unit is three of those.
  return { likely: characters / 3 + fixed, most: characters * 3 + fixed };
}

function tooLong(ending: string): ProviderError {
  return new ProviderError("request", `the prompt does not fit in ${ending}`, { status: 400 });
}
