import type { Model } from "../core/model.ts";
import type { Runtime } from "../core/run.ts";
import { proxyFor } from "../net/proxy.ts";
import { type Connection, modelOver } from "./exchange.ts";
import { findKey } from "./key.ts";
import { resolveTarget, type Target } from "./target.ts";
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

type Route = Omit<Connection, "idleTimeoutMs">;

/** The runs of a batch, or of a tree, work out the way to a provider once. */
const routes = new WeakMap<Target, Route>();

/** A model that does not retry. Bad configuration fails here, before anything is contacted. */
export async function connectProvider(
  runtime: Runtime,
  modelId: string,
  { signal, idleTimeoutMs }: { signal: AbortSignal; idleTimeoutMs: number },
): Promise<Model> {
  const target = resolveTarget(runtime, modelId);
  const route = routes.get(target) ?? (await openRoute(runtime, target, signal));
  const connection = { ...route, idleTimeoutMs };
  const once = modelOver(connection);
  const isOllama = target.provider === "ollama" || target.api === "ollama";
  const plain = isOllama ? (await import("./ollama/index.ts")).guardOllama(once, connection) : once;
  let formatted: Model | undefined;
  const askInFormat: Model = async (request, call) => {
    formatted ??= (await import("./format.ts")).withFormat(plain, target);
    return formatted(request, call);
  };
  return (request, call) => (request.format ? askInFormat : plain)(request, call);
}

async function openRoute(runtime: Runtime, target: Target, signal: AbortSignal): Promise<Route> {
  const key = findKey(runtime, target);
  await key?.read(signal);
  const isSigned = target.api === "bedrock" && !key;
  const sign = isSigned
    ? await (await import("./aws/signer.ts")).openSigner(runtime, target.region, signal)
    : undefined;
  const proxy = await proxyFor(target.baseUrl.href, runtime.host.env);
  const { wire } = await WIRES[target.api]();
  const route = { runtime, target, wire, key, sign, proxy };
  routes.set(target, route);
  return route;
}
