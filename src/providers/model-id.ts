import { AxeError } from "../core/errors.ts";

/** Splits at the first slash, since a model's own name may hold more. */
export function parseModelId(id: string): { provider: string; model: string } {
  const slash = id.indexOf("/");
  const provider = id.slice(0, Math.max(slash, 0)).trim().toLowerCase();
  const model = id.slice(slash + 1).trim();
  if (provider && model) return { provider, model };
  throw new AxeError("config", `invalid model "${id}". Write it as provider/model, such as "ollama/qwen3".`);
}
