import { readUpTo } from "../../core/bytes.ts";
import { isObject, type JsonObject, tryParseJson } from "../../core/json.ts";
import { MAX_FETCH_BYTES, MIB } from "../../core/limits.ts";
import type { Runtime } from "../../core/run.ts";
import { abbreviate, decodeText } from "../../core/text.ts";
import type { Environment } from "../../host/host.ts";
import { proxyFor } from "../../net/proxy.ts";
import { isHeaderSafe } from "../../providers/credentials.ts";
import { readErrorBody } from "../../providers/error-body.ts";

const BASE_VARIABLES = ["AXE_TAVILY_BASE_URL", "AXE_WEB_SEARCH_BASE_URL"];

export interface SearchResult {
  readonly title: string;
  readonly url: string;
  readonly snippet: string;
}

/** The user chose this server, so the private-address guard does not apply, and no redirect is followed. */
export async function askTavily(runtime: Runtime, search: JsonObject, signal: AbortSignal): Promise<SearchResult[]> {
  const { host, secrets } = runtime;
  const { url, key } = tavilyEndpoint(host.env);
  secrets.add(key);
  const { status, body } = await host.net.request({
    url,
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(search),
    proxy: await proxyFor(url, host.env),
    signal,
  });
  const { bytes, overflowed } = await readUpTo(body, MAX_FETCH_BYTES);
  const server = new URL(url).host;
  if (overflowed) throw new Error(`the reply of ${server} is over the limit of ${MAX_FETCH_BYTES / MIB} MiB`);

  const text = decodeText(bytes);
  const reply = tryParseJson(text);
  const { results, detail } = isObject(reply) ? reply : {};
  if (status === 200 && Array.isArray(results)) return results.map(toResult);
  // Masked before it is shortened, since half of a key would not be recognized.
  const said = secrets.redact((isObject(detail) && textOf(detail.error)) || readErrorBody(text).text);
  const hint = status === 401 ? " Check TAVILY_API_KEY." : "";
  const quote = said && ` It said: ${abbreviate(said, 500)}`;
  throw new Error(`${server} gave status ${status} and no results.${hint}${quote}`);
}

/** Throws what is missing or malformed, without the value, which may be a secret. */
export function tavilyEndpoint(env: Environment): { url: string; key: string } {
  const key = env.TAVILY_API_KEY?.trim();
  if (!key) throw new Error("TAVILY_API_KEY is not set. Set it to a key from tavily.com.");
  if (!isHeaderSafe(key)) throw new Error("TAVILY_API_KEY holds a character that no key has. Copy it again.");
  const variable = BASE_VARIABLES.find((name) => env[name]?.trim());
  const base = (variable && env[variable]?.trim()) || "https://api.tavily.com";
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) {
    throw new Error(`${variable} is not a URL. Write it in full, such as https://api.tavily.com.`);
  }
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/*$/, "/search");
  return { url: url.href, key };
}

function toResult(result: unknown): SearchResult {
  const { title, url, content } = isObject(result) ? result : {};
  return { title: textOf(title), url: textOf(url), snippet: textOf(content) };
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}
