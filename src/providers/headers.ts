import { expandVariables } from "../config/expand.ts";
import { configFile } from "../config/folders.ts";
import type { ProviderSettings } from "../config/settings.ts";
import { AxeError } from "../core/errors.ts";
import type { Runtime } from "../core/run.ts";
import { encodeText } from "../core/text.ts";
import { decodeUserInfo, isHeaderSafe, secretsInHeader } from "./credentials.ts";

const OPENROUTER_HEADERS = [
  ["referer", "http-referer"],
  ["title", "x-openrouter-title"],
  ["categories", "x-openrouter-categories"],
] as const;

/** The headers that the user configured for a provider, with names in lower case. */
export function headersOf(
  { host, secrets }: Runtime,
  provider: string,
  settings: ProviderSettings,
  baseUrl: URL,
): Record<string, string> {
  const headers: Record<string, string> = {};
  if (baseUrl.username || baseUrl.password) {
    const pair = `${decodeUserInfo(baseUrl.username)}:${decodeUserInfo(baseUrl.password)}`;
    headers.authorization = `Basic ${host.codec.toBase64(encodeText(pair))}`;
  }
  for (const [key, name] of provider === "openrouter" ? OPENROUTER_HEADERS : []) {
    const value = (host.env[`AXE_OPENROUTER_${key.toUpperCase()}`] || settings[key])?.trim();
    // A title may be in any script, but a header may not.
    if (value) headers[name] = value.replace(/[^ -~]+/g, encodeURIComponent);
  }
  for (const [name, template] of Object.entries(settings.headers ?? {})) {
    const place = `the header "${name}" under [providers.${provider}] in ${configFile(host)}`;
    const value = expandVariables(
      host,
      template,
      () => place,
      (secret) => secrets.add(secret),
    ).trim();
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || !isHeaderSafe(value)) {
      throw new AxeError("config", `${place} holds a character that HTTP does not allow there. Use plain ASCII.`);
    }
    headers[name.toLowerCase()] = value;
  }
  for (const [name, value] of Object.entries(headers))
    for (const secret of secretsInHeader(name, value)) secrets.add(secret);
  return headers;
}
