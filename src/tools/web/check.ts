import type { Agent } from "../../core/agent.ts";
import { messageOf } from "../../core/errors.ts";
import type { Finding, Runtime } from "../../core/run.ts";
import { parseHostPattern } from "../../net/allowed-hosts.ts";
import { tavilyEndpoint } from "./tavily.ts";

/** All are warnings: such a run goes on, and the model gets error results. */
export function checkWebTools({ host }: Runtime, { spec, allowedHosts }: Agent): Finding[] {
  const fix = 'Write only a host, such as "example.com" or "*.example.com".';
  const messages = allowedHosts
    .filter((entry) => !parseHostPattern(entry))
    .map((entry) => `"${entry}" in allowed_hosts of ${spec.name} matches nothing. ${fix}`);
  try {
    if (spec.tools.includes("web_search")) tavilyEndpoint(host.env);
  } catch (error) {
    messages.push(`web_search of ${spec.name} will fail: ${messageOf(error)}`);
  }
  return messages.map((message) => ({ level: "warning", message }));
}
