import { addUsage, type Model, type ModelRequest, type Reply } from "../../core/model.ts";
import { ProviderError } from "../error.ts";
import { watchCall } from "../retry.ts";
import type { Target } from "../target.ts";

const OVERFLOW = /exceeds? the (available )?context|longer than the context/i;
/** Room for the chat template and the answer. */
const SPARE_TOKENS = 4096;
const TOKENS_PER_IMAGE = 4096;
/** A prompt of this many tokens fits in any server's default context. */
const ALWAYS_FITS = 2048;

/**
 * Asks again with a larger context when the prompt does not fit, and keeps that size for later turns.
 * Ollama does not say how many tokens it needs, and memory grows with the size, so it starts from a guess and doubles.
 */
export function withRoomyContext(model: Model, { model: name }: Target): Model {
  let size = 0;

  const fitting: Model = async (request, call) => {
    for (;;) {
      const asked = size;
      try {
        return await model({ ...request, numCtx: request.numCtx || asked || undefined }, call);
      } catch (error) {
        if (!isOverflow(error)) throw error;
        if (request.numCtx) {
          throw tooLong(
            `params.num_ctx (${request.numCtx} tokens) of ollama/${name}. Raise it, remove it, or send less.`,
          );
        }
        const { likely, most } = promptTokens(request);
        // The server silently lowers the size to the model's own limit.
        if (asked >= most + SPARE_TOKENS) {
          throw tooLong(
            `the largest context of ollama/${name}, so no params.num_ctx helps. Send less, or use another model.`,
          );
        }
        size = Math.max(size, 2 * asked, sizeFor(likely, request));
      }
    }
  };

  return async (request, outer) => {
    const { call, isFinal } = watchCall(outer);
    const first = await fitting(request, call);
    const roomy = sizeFor(first.usage.input, request);
    if (request.numCtx || size >= roomy || !ranOutOfRoom(first, request) || isFinal()) return first;
    size = roomy;
    const second = await fitting(request, call);
    return { ...second, usage: addUsage(first.usage, second.usage) };
  };
}

/**
 * Ollama's imitations of other APIs cut a long prompt without a word, and cannot be told not to.
 * So its own API is asked for one token first. The server keeps that work for the real request.
 */
export function withContextCheck(model: Model, native: Model, { model: name, api }: Target): Model {
  return async (request, call) => {
    if (promptTokens(request).most > ALWAYS_FITS) {
      const { system, messages, tools } = request;
      const trial = { system, messages, tools, stream: false, cache: false, maxTokens: 1 };
      // Any other failure shows in the real request.
      if (await native(trial, { signal: call.signal }).then(() => false, isOverflow)) {
        const fix = `Remove api = "${api}" from [providers.ollama] so that params.num_ctx works, or send less.`;
        throw tooLong(`the server's default context for ollama/${name}. ${fix}`);
      }
    }
    return model(request, call);
  };
}

function isOverflow(error: unknown): boolean {
  return error instanceof ProviderError && OVERFLOW.test(error.detail);
}

/** The prompt fitted, but so narrowly that the answer was cut short of any limit. */
function ranOutOfRoom({ stop, usage }: Reply, { maxTokens = SPARE_TOKENS }: ModelRequest): boolean {
  return stop === "length" && usage.output < maxTokens && usage.input + usage.output >= ALWAYS_FITS;
}

function sizeFor(prompt: number, { maxTokens = 0 }: ModelRequest): number {
  return 2 ** Math.ceil(Math.log2(prompt + Math.max(SPARE_TOKENS, maxTokens)));
}

function promptTokens({ system, tools, messages }: ModelRequest): { likely: number; most: number } {
  let characters = system.length + JSON.stringify(tools).length;
  let images = 0;
  for (const message of messages) {
    if (message.role === "assistant") characters += JSON.stringify(message).length;
    else {
      for (const { text, media = [] } of message.role === "tool" ? message.results : [message]) {
        characters += text.length;
        images += TOKENS_PER_IMAGE * media.length;
      }
    }
  }
  // At worst a token is a byte, and a UTF-16 unit is three of those.
  return { likely: characters / 3 + images, most: characters * 3 + images };
}

function tooLong(ending: string): ProviderError {
  return new ProviderError("request", `the prompt does not fit in ${ending}`, { status: 400 });
}
