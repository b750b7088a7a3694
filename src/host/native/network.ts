import { onAbort } from "../../core/abort.ts";
import { encodeText } from "../../core/text.ts";
import type { ByteStream, Environment, HttpRequest, HttpResponse, Network } from "../host.ts";
import { codec } from "./codec.ts";
import { type Reader, type Route, shell } from "./shell.ts";

export function createNetwork(env: Environment): Network {
  const trustedFiles = [...new Set([env.SSL_CERT_FILE, env.NODE_EXTRA_CA_CERTS])].filter((file) => file !== undefined);
  return {
    async request(request) {
      const proxy = request.proxy ? new URL(request.proxy) : undefined;
      const proxyAuthorization = proxy && credentialsOf(proxy);
      return send(request, { proxy: proxy?.origin, proxyAuthorization, address: request.address, trustedFiles });
    },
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

async function send(request: HttpRequest, route: Route): Promise<HttpResponse> {
  const { method, body, signal } = request;
  signal.throwIfAborted();
  const url = new URL(request.url);
  const headers = Object.entries(request.headers);
  // Inside a tunnel the headers go to the server, which must not see the proxy's password.
  const isForwarded = !route.address && url.protocol === "http:";
  if (route.proxyAuthorization && isForwarded) headers.push(["proxy-authorization", route.proxyAuthorization]);

  const exchange = shell.request({ url: url.origin + url.pathname + url.search, method, headers, body }, route);
  const response = await exchange.response.finally(onAbort(signal, exchange.cancel));
  if (!response) throw signal.reason;
  return { ...response, body: read(response.body, signal, onAbort(signal, response.body.close)) };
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
