import ipaddr from "ipaddr.js";

/** `noProxy` lists `*`, domains (which cover their subdomains), addresses and CIDR ranges, each with a port or not. */
export function bypassesProxy(url: URL, noProxy: string): boolean {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, "");
  const address = ipaddr.isValid(host) ? ipaddr.process(host) : undefined;
  if (host === "localhost" || host.endsWith(".localhost") || address?.range() === "loopback") return true;
  const port = url.port || (url.protocol === "https:" ? "443" : "80");

  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      if (entry === "*") return true;
      if (entry.includes("/") && ipaddr.isValidCIDR(entry)) {
        const range = ipaddr.parseCIDR(entry);
        return address?.kind() === range[0].kind() && address.match(range);
      }
      const [, name = entry, entryPort = port] = /^\[?([^:\]]+|[^\]]+(?=\]))\]?(?::(\d+))?$/.exec(entry) ?? [];
      if (entryPort !== port) return false;
      if (address) return ipaddr.isValid(name) && ipaddr.process(name).toString() === address.toString();
      const domain = name.replace(/^\*?\./, "");
      return domain !== "" && (host === domain || host.endsWith(`.${domain}`));
    });
}
