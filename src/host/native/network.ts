import { onAbort } from "../../core/abort.ts";
import { encodeText } from "../../core/text.ts";
import type { ByteStream, Environment, HttpRequest, HttpResponse, Network } from "../host.ts";
import { codec } from "./codec.ts";
import { type Reader, type Route, shell } from "./shell.ts";

export function createNetwork(env: Environment): Network {
  const trustedFiles = [...new Set([env.SSL_CERT_FILE, env.NODE_EXTRA_CA_CERTS])].filter((file) => file !== undefined);
  return {
    request: (request) => send(request, trustedFiles),
    resolve: shell.resolve,
    async loadFetchGlobals() {
      await import("./fetch-globals/index.ts");
    },
  };
}

function credentialsOf({ username, password }: URL): string | undefined {
  if (!username) return undefined;
  return `Basic ${codec.toBase64(encodeText(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`))}`;
}

async function send(request: HttpRequest, trustedFiles: string[]): Promise<HttpResponse> {
  const { method, body, signal, address } = request;
  signal.throwIfAborted();
  const proxy = request.proxy ? new URL(request.proxy) : undefined;
  const proxyAuthorization = proxy && credentialsOf(proxy);
  const route: Route = { proxy: proxy?.origin, proxyAuthorization, address, trustedFiles };
  const url = new URL(request.url);
  const headers = Object.entries(request.headers);
  // Inside a tunnel the headers go to the server, which must not see the proxy's password.
  const isForwarded = !route.address && url.protocol === "http:";
  if (route.proxyAuthorization && isForwarded) headers.push(["proxy-authorization", route.proxyAuthorization]);

  const exchange = shell.request({ url: url.origin + url.pathname + url.search, method, headers, body }, route);
  const stopListening = onAbort(signal, exchange.cancel);
  try {
    const response = await exchange.response;
    if (!response) throw signal.reason;
    return { ...response, body: read(response.body, signal, onAbort(signal, response.body.close)) };
  } finally {
    stopListening();
  }
}

async function* read(body: Reader, signal: AbortSignal, stopListening: () => void): ByteStream {
  try {
    for (let chunk = await body.read(); chunk; chunk = await body.read()) yield chunk;
  } finally {
    body.close();
    stopListening();
    signal.throwIfAborted();
  }
}
