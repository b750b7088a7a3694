import type { Agent, IncomingMessage } from "node:http";
import { onAbort } from "../../core/abort.ts";
import type { ByteStream, Environment, HttpRequest, HttpResponse, Network } from "../host.ts";
import { builtin } from "./builtin.ts";

/** The default is 16 KiB, which the cookies and policies of some sites exceed. */
const MAX_HEADER_BYTES = 400 * 1024;

/** Built on `node:http`, because the global `fetch` takes four times as long to start and ignores proxies. */
export function createNetwork(env: Environment): Network {
  const agents = new Map<string, Promise<Agent>>();

  function agentFor(url: URL, { proxy, address }: HttpRequest): Promise<Agent> {
    const create = async (): Promise<Agent> =>
      url.protocol === "http:" && !proxy && !address
        ? new (builtin("node:http").Agent)({ keepAlive: true })
        : (await import("./routed-agent.ts")).createRoutedAgent(url, { proxy, address }, env);
    const route = [url.origin, proxy, address].join(" ");
    const agent = agents.get(route) ?? create();
    agents.set(route, agent);
    return agent;
  }

  return {
    async request(request) {
      const url = new URL(request.url);
      return send(url, request, await agentFor(url, request));
    },
    async resolve(hostname) {
      const found = await builtin("node:dns/promises").lookup(hostname, { all: true });
      return found.map(({ address }) => address);
    },
    async loadFetchGlobals() {},
  };
}

function send(url: URL, request: HttpRequest, agent: Agent): Promise<HttpResponse> {
  const { method, signal } = request;
  signal.throwIfAborted();
  const body = typeof request.body === "string" ? Buffer.from(request.body) : request.body;
  const headers = { host: url.host, ...request.headers, ...(body && { "content-length": body.length }) };
  const isForwarded = request.proxy && !request.address && url.protocol === "http:";

  return new Promise((resolve, reject) => {
    const outgoing = builtin("node:http").request({
      agent,
      method,
      maxHeaderSize: MAX_HEADER_BYTES,
      host: url.hostname.replace(/^\[|\]$/g, ""),
      port: url.port || (url.protocol === "https:" ? 443 : 80),
      path: (isForwarded ? url.origin : "") + url.pathname + url.search,
      headers: isForwarded && request.proxy ? { ...headers, ...proxyCredentials(new URL(request.proxy)) } : headers,
    });
    const stopListening = onAbort(signal, (reason) => {
      reject(reason);
      outgoing.destroy();
    });
    outgoing.on("close", stopListening).on("error", (error) => reject(firstCause(error)));
    const answer = (incoming: IncomingMessage): void => {
      const joined = Object.entries(incoming.headersDistinct).map(([name, values]) => [name, values?.join(", ")]);
      resolve({ status: incoming.statusCode ?? 0, headers: Object.fromEntries(joined), body: read(incoming, signal) });
    };
    // Without a listener for it, status 101 would end the request with neither an answer nor an error.
    outgoing.on("response", answer).on("upgrade", (incoming, socket) => {
      socket.destroy();
      answer(incoming);
    });
    outgoing.end(body);
  });
}

async function* read(incoming: IncomingMessage, signal: AbortSignal): ByteStream {
  try {
    yield* incoming;
  } finally {
    signal.throwIfAborted();
  }
}

/** A name with several addresses fails with one error for each, wrapped in an error that has no message. */
function firstCause(error: Error): unknown {
  return error instanceof AggregateError ? error.errors[0] : error;
}

export function proxyCredentials({ username, password }: URL): Record<string, string> {
  if (!username) return {};
  const pair = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return { "proxy-authorization": `Basic ${Buffer.from(pair).toString("base64")}` };
}
