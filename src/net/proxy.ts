import { AxeError } from "../core/errors.ts";
import type { Environment } from "../host/host.ts";

/** The proxy that the environment names for a URL, if any. Loopback is never proxied. */
export async function proxyFor(url: string, env: Environment): Promise<string | undefined> {
  const name = url.slice(0, 6).toLowerCase() === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = (env[name] || env[name.toLowerCase()])?.trim();
  if (!proxy) return undefined;
  const { bypassesProxy } = await import("./no-proxy.ts");
  if (bypassesProxy(new URL(url), env.NO_PROXY || env.no_proxy || "")) return undefined;
  // In a password, a `%` that starts no escape stands for itself.
  const address = (proxy.includes("://") ? proxy : `http://${proxy}`).replace(/%(?![\da-f]{2})/gi, "%25");
  if (/^https?:/i.test(address) && URL.canParse(address)) return address;
  // The value is left out because it may hold a password.
  throw new AxeError("config", `${name} is not an http:// or https:// URL. Correct it or unset it.`);
}
