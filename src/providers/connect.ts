import type { Model } from "../core/model.ts";
import type { Runtime } from "../core/run.ts";
import { proxyFor } from "../net/proxy.ts";
import { type Connection, modelOver } from "./exchange.ts";
import { findKey } from "./key.ts";
import { resolveTarget } from "./target.ts";
import type { Api } from "./vendors.ts";
import type { Wire } from "./wire.ts";

const WIRES: Record<Api, () => Promise<{ wire: Wire }>> = {
  anthropic: () => import("./wires/anthropic.ts"),
  bedrock: () => import("./wires/bedrock.ts"),
  gemini: () => import("./wires/gemini.ts"),
  ollama: () => import("./wires/ollama.ts"),
  "openai-chat": () => import("./wires/chat.ts"),
  "openai-responses": () => import("./wires/responses.ts"),
};

/** A model that does not retry. Bad configuration fails here, before anything is contacted. */
export async function connectProvider(
  runtime: Runtime,
  modelId: string,
  { signal, idleTimeoutMs }: { signal: AbortSignal; idleTimeoutMs: number },
): Promise<Model> {
  const target = resolveTarget(runtime, modelId);
  const key = findKey(runtime, target);
  await key?.read(signal);
  const isSigned = target.api === "bedrock" && !key;
  const sign = isSigned
    ? await (await import("./aws/signer.ts")).openSigner(runtime, target.region, signal)
    : undefined;
  const proxy = await proxyFor(target.baseUrl.href, runtime.host.env);
  const { wire } = await WIRES[target.api]();

  const connection: Connection = { runtime, target, wire, key, sign, proxy, idleTimeoutMs };
  const once = modelOver(connection);
  const isOllama = target.provider === "ollama" || target.api === "ollama";
  const plain = isOllama ? (await import("./ollama/index.ts")).guardOllama(once, connection) : once;
  let formatted: Model | undefined;
  return async (request, call) => {
    if (!request.format) return plain(request, call);
    formatted ??= (await import("./format.ts")).withFormat(plain, target);
    return formatted(request, call);
  };
}
