import { AxeError } from "../src/core/errors.ts";
import type { Runtime } from "../src/core/run.ts";
import { Secrets } from "../src/core/secrets.ts";
import type { Environment } from "../src/host/host.ts";
import { createNodeHost } from "../src/host/node/index.ts";
import { findKey } from "../src/providers/key.ts";
import { resolveTarget } from "../src/providers/target.ts";
import { openRuntime } from "../src/run/runtime.ts";

export interface Choice {
  readonly model: string;
  /** Why this one, for the user. */
  readonly reason: string;
  /** What axe needs to reach it. */
  readonly env?: Environment;
  stop?(): void;
}

/** An inexpensive model for each provider, in order of preference. */
const HOSTED_MODELS = [
  "anthropic/claude-haiku-5-5",
  "openai/gpt-5.4-mini",
  "google/gemini-3.8-flash",
  "openrouter/openrouter/auto",
  "opencode/claude-haiku-4-5",
  "minimax/MiniMax-M2.7",
  "bedrock/global.anthropic.claude-haiku-4-5-20251001-v1:0",
];

/** A model that the user has already. Keys and addresses are found by axe's own rules, `config.toml` included. */
export async function findModel(env: Environment): Promise<Choice | undefined> {
  // `axe run` will give the same warnings.
  const runtime = openRuntime({ host: createNodeHost(env), secrets: new Secrets(), warn: () => {} });
  for (const model of HOSTED_MODELS) {
    const place = placeOfKey(runtime, model);
    if (place) return { model, reason: `found ${place}` };
  }
  return findOllamaModel(resolveTarget(runtime, "ollama/any").baseUrl);
}

function placeOfKey(runtime: Runtime, model: string): string | undefined {
  try {
    return findKey(runtime, resolveTarget(runtime, model))?.place;
  } catch (error) {
    if (error instanceof AxeError) return undefined;
    throw error;
  }
}

/** The smallest local model that can chat, because it loads soonest. */
async function findOllamaModel(base: URL): Promise<Choice | undefined> {
  async function ask<Reply>(path: string, body?: object): Promise<Partial<Reply>> {
    const post = body && { method: "POST", body: JSON.stringify(body) };
    const reply = fetch(`${base.href.replace(/\/+$/, "")}/api/${path}`, { ...post, signal: AbortSignal.timeout(5000) });
    return reply.then((response) => response.json() as Promise<Partial<Reply>>).catch(() => ({}));
  }
  const { models } = await ask<{ models: { name: string; size: number; remote_host?: string }[] }>("tags");
  const local = (models ?? []).filter((model) => !model.remote_host);
  for (const { name } of local.sort((a, b) => a.size - b.size)) {
    const { capabilities } = await ask<{ capabilities: string[] }>("show", { model: name });
    if (capabilities?.includes("completion"))
      return { model: `ollama/${name}`, reason: `found Ollama at ${base.host}` };
  }
  return undefined;
}
