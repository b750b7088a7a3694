import { codeOf } from "../core/errors.ts";
import type { Host, HttpRequest, HttpResponse, Network } from "../host/host.ts";

/** A reset that comes later than this may have followed real work, which must not be paid for twice unasked. */
const STALE_WITHIN_MS = 5000;

/** The origins that have answered, so that a connection to them may be kept. */
const warmOrigins = new WeakMap<Network, Set<string>>();

/**
 * A server may close a kept connection just as the next request sets out, and some close it after every stream.
 * That is no failure of the provider, so the request goes once more whatever `[retry]` says, as it would in curl.
 */
export async function send({ net, now }: Host, origin: string, request: HttpRequest): Promise<HttpResponse> {
  const warm = warmOrigins.get(net) ?? new Set<string>();
  warmOrigins.set(net, warm);
  const staleUntil = warm.has(origin) ? now() + STALE_WITHIN_MS : -Infinity;
  const response = await net.request(request).catch((error: unknown) => {
    if (now() > staleUntil || !/^(ECONNRESET|EPIPE)$/.test(codeOf(error) ?? "")) throw error;
    warm.delete(origin);
    return net.request(request);
  });
  warm.add(origin);
  return response;
}
