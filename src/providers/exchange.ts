import { MAX_DELAY_MS, openScope, type Scope } from "../core/abort.ts";
import { AxeError } from "../core/errors.ts";
import type { Model, ModelCall, ModelRequest, Reply } from "../core/model.ts";
import type { Runtime } from "../core/run.ts";
import type { ByteStream } from "../host/host.ts";
import { VERSION } from "../version.ts";
import type { Signer } from "./aws/signer.ts";
import { trimPath } from "./base-url.ts";
import { Draft } from "./draft.ts";
import { Fault } from "./fault.ts";
import { echoSource, historyFitter } from "./history.ts";
import type { KeySource } from "./key.ts";
import { receive } from "./receive.ts";
import { send } from "./send.ts";
import type { Target } from "./target.ts";
import type { Wire } from "./wire.ts";

export interface Connection {
  readonly runtime: Runtime;
  readonly target: Target;
  readonly wire: Wire;
  readonly key: KeySource | undefined;
  readonly sign: Signer | undefined;
  readonly proxy: string | undefined;
  /** 0 means never. */
  readonly idleTimeoutMs: number;
}

/** How long a complete stream may stay open. Reading it to its end lets the next turn reuse the connection. */
const LINGER_MS = 1000;

/** Makes one request for each call. */
export function modelOver(connection: Connection): Model {
  const fitHistory = historyFitter(connection.target, connection.wire.media);
  return async (request, call) => exchange(connection, { ...request, messages: fitHistory(request) }, call);
}

async function exchange(connection: Connection, request: ModelRequest, call: ModelCall): Promise<Reply> {
  const { runtime, target, wire, proxy } = connection;
  const url = urlOf(connection, request.stream);
  const body = runtime.host.codec.encodeJson(wire.body(request, target));
  const headers = {
    "content-type": "application/json",
    "user-agent": `axe/${VERSION}`,
    ...wire.headers(await connection.key?.read(call.signal)),
    ...target.headers,
    ...(connection.sign && (await connection.sign(url, body, call.signal))),
  };

  const draft = new Draft(call.onText);
  const scope = openScope(call.signal);
  const watch = watchSilence(scope, draft, connection.idleTimeoutMs);
  try {
    const response = await send(runtime.host, target.baseUrl.origin, {
      url,
      method: "POST",
      headers,
      body,
      proxy,
      signal: scope.signal,
    });
    // A whole reply with no idle limit has nothing to watch for.
    const isWatched = connection.idleTimeoutMs > 0 || response.headers["content-type"] !== "application/json";
    const watched = isWatched ? { ...response, body: watch.over(response.body) } : response;
    await receive(watched, connection, request.stream, draft);
    return draft.toReply(target.model, echoSource(target), request.messages.length);
  } catch (error) {
    call.signal.throwIfAborted();
    if (error instanceof AxeError) throw error;
    throw (await import("./explain.ts")).explain(error, connection, { url, headers });
  } finally {
    watch.stop();
    scope.close();
  }
}

function urlOf({ target: { baseUrl, model }, wire }: Connection, stream: boolean): string {
  const path = wire.path(trimPath(baseUrl), model, stream);
  return baseUrl.origin + path + (path.includes("?") ? baseUrl.search.replace("?", "&") : baseUrl.search);
}

function watchSilence(
  scope: Scope,
  draft: Draft,
  idleMs: number,
): { over(body: ByteStream): ByteStream; stop(): void } {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const allow = (ms: number): void => {
    clearTimeout(timer);
    if (ms > 0) timer = setTimeout(() => scope.abort(new Fault({ type: "idle" })), Math.min(ms, MAX_DELAY_MS));
  };
  allow(idleMs);
  return {
    async *over(body) {
      allow(idleMs);
      let isLingering = false;
      for await (const chunk of body) {
        yield chunk;
        if (!isLingering) allow(draft.hasEnded ? LINGER_MS : idleMs);
        isLingering = draft.hasEnded;
      }
    },
    stop: () => clearTimeout(timer),
  };
}
