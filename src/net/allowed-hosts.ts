/** Whether `allowed_hosts` lets a URL through. An empty list allows all, and a malformed entry nothing. */
export function isAllowedHost(url: URL, entries: readonly string[]): boolean {
  if (entries.length === 0) return true;
  const host = hostOf(url);
  return entries.some((entry) => {
    const pattern = parseHostPattern(entry);
    return pattern && (pattern.isWildcard ? host.endsWith(`.${pattern.host}`) : host === pattern.host);
  });
}

export interface HostPattern {
  readonly host: string;
  /** It stands for the names under `host`, and not for `host` itself. */
  readonly isWildcard: boolean;
}

/** Spells an entry as URLs spell their hosts: in lower case and Punycode. Undefined if it is more than a host. */
export function parseHostPattern(entry: string): HostPattern | undefined {
  const text = entry.trim();
  const isWildcard = text.startsWith("*.");
  const name = text.slice(isWildcard ? 2 : 0).replace(/^\[(.*)\]$/, "$1");
  // Only an IPv6 address may hold a colon, so a port makes this unparsable.
  const url = `http://${name.includes(":") ? `[${name}]` : name}`;
  if (/^\.|[\s*/\\?#@,[\]]/.test(name) || !URL.canParse(url)) return undefined;
  return { host: hostOf(new URL(url)), isWildcard };
}

/** Without the brackets of an IPv6 address or the final dot of a full name. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.$/g, "");
}
