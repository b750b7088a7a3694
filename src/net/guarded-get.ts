import { untilAborted } from "../core/abort.ts";
import { abbreviate } from "../core/text.ts";
import type { Host, HttpResponse } from "../host/host.ts";
import { hostOf, isAllowedHost } from "./allowed-hosts.ts";
import { proxyFor } from "./proxy.ts";
import { isPublicAddress } from "./public-address.ts";

const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface GuardedGet {
  readonly url: string;
  readonly allowedHosts: readonly string[];
  readonly headers: Readonly<Record<string, string>>;
  /** Abort it when done: that is what closes the connections whose bodies nobody read. */
  readonly signal: AbortSignal;
}

/** Gets a URL that a model chose. Every hop must be an allowed host with only public addresses. */
export async function guardedGet(host: Host, get: GuardedGet): Promise<{ url: URL; response: HttpResponse }> {
  let url = parseWebUrl(get.url);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!isAllowedHost(url, get.allowedHosts)) {
      throw new Error(`${url.hostname} is not in allowed_hosts (${get.allowedHosts.join(", ")})`);
    }
    const response = await getFromAny(host, url, await publicAddressesOf(host, url, get.signal), get);
    const { location } = response.headers;
    if (!location || !REDIRECTS.includes(response.status)) return { url, response };
    url = parseWebUrl(location, url.href);
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times, perhaps in a circle`);
}

function parseWebUrl(text: string, base?: string): URL {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  const subject = base ? `it redirects to "${abbreviate(text, 200)}", which` : "it";
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`${subject} is not a full http:// or https:// URL`);
  if (url.username || url.password) throw new Error(`${subject} holds a user name or password, and axe sends none`);
  return url;
}

async function publicAddressesOf(host: Host, url: URL, signal: AbortSignal): Promise<string[]> {
  const name = hostOf(url);
  const refusal = `${url.hostname} is a private or reserved address, and those are never fetched`;
  if (name === "localhost" || name.endsWith(".localhost")) throw new Error(refusal);
  // URL has already rewritten forms such as 0x7f.1 and 2130706433.
  const isAddress = /^[\d.]+$|:/.test(name);
  const addresses = isAddress ? [name] : await untilAborted(lookUp(host, url), signal);
  if (!addresses.every(isPublicAddress)) throw new Error(refusal);
  // IPv4 goes first, since many machines have an IPv6 address and no route for it.
  return addresses.toSorted((a, b) => Number(a.includes(":")) - Number(b.includes(":")));
}

/** Some networks leave all names to their proxy, and there "not known" would send the user after the wrong fault. */
async function lookUp({ net, env }: Host, url: URL): Promise<string[]> {
  try {
    return await net.resolve(url.hostname);
  } catch (error) {
    if (!(await proxyFor(url.href, env))) throw error;
    throw new Error(`${url.hostname} could not be looked up here, and its address is checked even behind a proxy`);
  }
}

/** Connects by address, so that a name cannot resolve to another one between the check and the request. */
async function getFromAny(host: Host, url: URL, addresses: string[], get: GuardedGet): Promise<HttpResponse> {
  const { headers, signal } = get;
  const proxy = await proxyFor(url.href, host.env);
  let firstFailure: unknown;
  for (const address of addresses) {
    try {
      return await host.net.request({ url: url.href, method: "GET", headers, signal, proxy, address });
    } catch (error) {
      signal.throwIfAborted();
      firstFailure ??= error;
    }
  }
  throw firstFailure ?? new Error(`${url.hostname} has no address`);
}
