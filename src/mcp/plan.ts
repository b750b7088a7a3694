import type { McpServerSpec } from "../config/agent-schema.ts";
import { expandVariables } from "../config/expand.ts";
import type { Agent } from "../core/agent.ts";
import { AxeError } from "../core/errors.ts";
import type { Runtime } from "../core/run.ts";
import { encodeText } from "../core/text.ts";
import type { Command } from "../host/host.ts";
import { decodeUserInfo, isHeaderSafe, secretsInHeader, secretsInUrl } from "../providers/credentials.ts";

/** What a program needs to run at all. Keys and tokens are not among them. */
const INHERITED = /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|TZ|LANG|LC_\w+)$/;
const INHERITED_ON_WINDOWS =
  /^((LOCAL)?APPDATA|COMSPEC|HOME(DRIVE|PATH)|PATH(EXT)?|PROGRAM(DATA|FILES)|SYSTEM(DRIVE|ROOT)|TEMP|USER(NAME|PROFILE)|WINDIR)$/i;

export interface Endpoint {
  readonly transport: "sse" | "streamable-http";
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
}

/** A server's settings, checked and with their variables expanded. */
export interface ServerPlan {
  readonly spec: McpServerSpec;
  /** How messages name it. */
  readonly label: string;
  readonly target: Command | Endpoint;
}

/** Starts and contacts nothing. Registers the credentials that it meets. */
export function planServer(runtime: Runtime, agent: Agent, spec: McpServerSpec): ServerPlan {
  const label = `MCP server "${spec.name}"`;
  const place = `${label} in ${agent.file ?? agent.id}`;
  if (spec.transport !== "stdio") {
    return { spec, label, target: { transport: spec.transport, ...planRequests(runtime, spec, place) } };
  }
  const env = { ...inheritedBy(runtime), ...expandAll(runtime, spec.env, (name) => `env.${name} of ${place}`) };
  return { spec, label, target: { program: spec.command ?? "", args: spec.args, cwd: agent.workdir, env } };
}

/** A whole command line in `command` is the usual reason, where it has a space. */
export function fixForMissing(program: string): string {
  return `Install it, or correct the command${program.includes(" ") ? ": its arguments belong in args" : ""}.`;
}

function planRequests(runtime: Runtime, spec: McpServerSpec, place: string): Omit<Endpoint, "transport"> {
  const written = spec.url?.trim() ?? "";
  for (const secret of secretsInUrl(written)) runtime.secrets.add(secret);
  if (!/^https?:\/\//i.test(written) || !URL.canParse(written)) {
    throw new AxeError("config", `the url of ${place} is not an http:// or https:// URL. Correct it.`);
  }
  const url = new URL(written);
  const headers: Record<string, string> = {};
  if (url.username || url.password) {
    const pair = runtime.host.codec.toBase64(encodeText([url.username, url.password].map(decodeUserInfo).join(":")));
    runtime.secrets.add(pair);
    headers.authorization = `Basic ${pair}`;
    url.username = url.password = "";
  }
  const placeOf = (name: string): string => `the header "${name}" of ${place}`;
  for (const [name, value] of Object.entries(expandAll(runtime, spec.headers, placeOf))) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || !isHeaderSafe(value.trim())) {
      throw new AxeError("config", `${placeOf(name)} holds a character that HTTP does not allow. Use plain ASCII.`);
    }
    headers[name.toLowerCase()] = value.trim();
  }
  return { url, headers };
}

function expandAll(
  runtime: Runtime,
  templates: Record<string, string>,
  placeOf: (name: string) => string,
): Record<string, string> {
  const { host, secrets } = runtime;
  // Masking the value of `${HOME}` would garble every path that the server reports.
  const harmless = Object.values(inheritedBy(runtime));
  const protect = (value: string): void => secrets.add(harmless.includes(value) ? undefined : value);
  const pairs = Object.entries(templates).map(([name, template]) => {
    const value = expandVariables(host, template, () => placeOf(name), protect);
    for (const secret of secretsInHeader(name, value)) protect(secret);
    return [name, value];
  });
  return Object.fromEntries(pairs);
}

function inheritedBy({ host }: Runtime): Command["env"] {
  const pattern = host.platform === "win32" ? INHERITED_ON_WINDOWS : INHERITED;
  return Object.fromEntries(Object.entries(host.env).filter(([name]) => pattern.test(name)));
}
