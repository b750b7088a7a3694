import { accessAt, type Policy, rulesOf } from "./policy.ts";

/** Closed by default: most of the system's services would do things for a command that it may not do itself. */
const BASE = `(version 1)
(deny default)
(allow file-read* process-fork process-exec pseudo-tty ipc-posix-sem user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "kern.max") (sysctl-name-prefix "kern.proc.pid.") (sysctl-name-prefix "net.routetable.")
  (sysctl-name "kern.argmax") (sysctl-name "kern.hostname") (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.version") (sysctl-name "sysctl.proc_cputype") (sysctl-name "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))`;

/** Of the Unix sockets, only the resolver's. */
const NETWORK = `(allow system-socket)
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup
  (global-name "com.apple.SystemConfiguration.DNSConfiguration") (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.networkd") (global-name "com.apple.ocspd") (global-name "com.apple.trustd.agent"))`;

const STATEMENTS = {
  write: ["allow file-read* file-write*"],
  read: ["allow file-read*", "deny file-write*"],
  none: ["deny file-read* file-write*"],
};

/** The policy as arguments of macOS's `sandbox-exec`. Paths go in as parameters, so no name can alter the profile. */
export function seatbeltArguments(policy: Policy): string[] {
  const definitions: string[] = [];
  const parameter = (path: string): string => `(param "P${definitions.push(`P${definitions.length}=${path}`) - 1}")`;
  // The last statement that matches decides.
  const rules = rulesOf(policy).flatMap(({ path, access }) => {
    const filter = `(subpath ${parameter(path)})`;
    return STATEMENTS[access].map((statement) => `(${statement} ${filter})`);
  });
  // Rules go by name, so renaming a parent would take a path out from under its rule.
  const pins = [...new Set([...policy.rules.keys()].flatMap(pathAndParents))]
    .filter((path) => accessAt(policy, path) === "write")
    .map((path) => `(deny file-write-unlink (literal ${parameter(path)}))`);
  const profile = [BASE, ...(policy.network ? [NETWORK] : []), ...rules, ...pins].join("\n");
  return ["-p", profile, ...definitions.flatMap((definition) => ["-D", definition]), "--"];
}

function pathAndParents(path: string): string[] {
  return path.length > 1 ? [path, ...pathAndParents(path.slice(0, path.lastIndexOf("/")))] : [];
}
