import ipaddr from "ipaddr.js";

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");
/** IPv4-mapped and NAT64: the last 32 bits are where the packets end up. */
const IPV4_CARRIERS = ["::ffff:0:0/96", "64:ff9b::/96"].map((range) => ipaddr.IPv6.parseCIDR(range));
/** In public space, but each Azure machine finds its own host's agent there. */
const AZURE_PLATFORM = "168.63.129.16";

/** Whether an IP address is an ordinary one on the internet. Text that is not an address is not. */
export function isPublicAddress(text: string): boolean {
  if (ipaddr.IPv4.isValidFourPartDecimal(text)) {
    return text !== AZURE_PLATFORM && ipaddr.IPv4.parse(text).range() === "unicast";
  }
  // The library reads the retired form ::a.b.c.d as a mapped address, and the operating system does not.
  if (!ipaddr.IPv6.isValid(text) || /^::\d+\./.test(text)) return false;
  const address = ipaddr.IPv6.parse(text);
  const carriesIpv4 = IPV4_CARRIERS.some((range) => address.match(range));
  if (carriesIpv4) return isPublicAddress(address.toByteArray().slice(12).join("."));
  return address.match(GLOBAL_UNICAST) && address.range() === "unicast";
}
