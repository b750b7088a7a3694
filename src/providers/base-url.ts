import { configFile } from "../config/folders.ts";
import { AxeError } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { variablePrefix } from "./credentials.ts";

/** The environment wins over `config.toml`, and that over the vendor's own address. */
export function baseUrlOf(host: Host, provider: string, configured?: string, standard?: string): URL {
  const variable = `AXE_${variablePrefix(provider)}_BASE_URL`;
  const setting = `base_url under [providers.${provider}] in ${configFile(host)}`;
  const sources = [
    [variable, host.env[variable]?.trim()],
    [setting, configured?.trim()],
    ["OLLAMA_HOST", provider === "ollama" ? connectable(ollamaHostUrl(host.env.OLLAMA_HOST)) : undefined],
    ["the default address", standard],
  ];
  const [source, address] = sources.find(([, value]) => value) ?? [];
  if (!address) throw new AxeError("config", `the provider "${provider}" has no address. Set ${setting}.`);
  // The value is left out because it may hold a password.
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new AxeError("config", `${source} is not a URL. Write it in full, such as https://example.com/v1.`);
  }
  const url = new URL(address);
  if (provider === "opencode") url.pathname = withEnding(trimPath(url), "/v1");
  return url;
}

/** Follows Ollama's own client: the port is 11434 only when no scheme is given. */
function ollamaHostUrl(value = ""): string {
  const address = value.trim().replace(/^["']|["']$/g, "");
  if (!address || address.includes("://")) return address;
  if (address === "ollama.com") return "https://ollama.com";
  const [authority = "", ...path] = address.split("/");
  const isBareIpv6 = /^[^[]*:.*:/.test(authority);
  const [, name, port] = /^(.*?)(?::(\d+))?$/s.exec(isBareIpv6 ? `[${authority}]` : authority) ?? [];
  return `http://${name || "127.0.0.1"}:${port ?? 11434}/${path.join("/")}`;
}

/** The server reads the same variable, where it often says "listen everywhere". */
function connectable(url: string): string {
  return url.replace(/\/\/0\.0\.0\.0(?=[:/]|$)/, "//127.0.0.1").replace("//[::]", "//[::1]");
}

/** Empty for a bare host. */
export function trimPath(url: URL): string {
  return url.pathname.replace(/\/+$/, "");
}

export function withEnding(path: string, ending: string): string {
  return path.endsWith(ending) ? path : path + ending;
}
