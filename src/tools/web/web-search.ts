import type { ToolOutput } from "../../core/message.ts";
import type { Run } from "../../core/run.ts";
import { abbreviate } from "../../core/text.ts";
import { isAllowedHost, parseHostPattern } from "../../net/allowed-hosts.ts";
import { askTavily, type SearchResult } from "./tavily.ts";
import { within } from "./within.ts";

const SECONDS = 30;
const MAX_RESULTS = 10;
const MAX_FIELD_LENGTH = 2000;

export async function searchWeb(run: Run, query: string, signal: AbortSignal): Promise<ToolOutput> {
  const { allowedHosts } = run.agent;
  // Tavily is told the hosts so that no result is wasted. The filter below is what enforces them.
  const domains = [...new Set(allowedHosts.flatMap((entry) => parseHostPattern(entry)?.host ?? []))];
  const search = { query, max_results: MAX_RESULTS, ...(domains.length > 0 && { include_domains: domains }) };
  const results = await within({ action: "search", seconds: SECONDS, signal }, (signal) =>
    askTavily(run, search, signal),
  );

  const allowed = results.filter(({ url }) => URL.canParse(url) && isAllowedHost(new URL(url), allowedHosts));
  const blocks = allowed.slice(0, MAX_RESULTS).map(describe).join("\n\n");
  return { text: blocks || `no results${allowedHosts.length > 0 ? " on the allowed hosts" : ""}` };
}

function describe({ title, url, snippet }: SearchResult): string {
  return `Title: ${oneLine(title)}\nURL: ${oneLine(new URL(url).href)}\nSnippet: ${oneLine(snippet)}`;
}

/** So that a page's text cannot pose as another result. */
function oneLine(text: string): string {
  return abbreviate(text, MAX_FIELD_LENGTH).replace(/\s+/g, " ").trim();
}
