import { toHex } from "../core/bytes.ts";
import type { JsonObject } from "../core/json.ts";
import type { Message, ToolResult } from "../core/message.ts";
import type { ModelRequest } from "../core/model.ts";
import type { Run } from "../core/run.ts";
import { systemPrompt } from "../run/prompt.ts";
import type { Vars } from "../run/vars.ts";

/** What a request adds to those before it. */
export interface News {
  readonly user?: string;
  readonly attachments?: string[];
  /** For the calls of the reply before. */
  readonly results?: readonly ToolResult[];
}

/**
 * What is the same in all of a run's requests. Memory is left out, like a session's history: a run changes it, so it
 * would never match twice. So is the wording of built-in and MCP tools, which is not the agent's own.
 */
export function setupOf({ agent }: Run, vars: Vars): { settings: JsonObject; system: string } {
  const { model, params, tools, mcp_servers } = agent.spec;
  const unlessEmpty = <Item>(items: readonly Item[]): readonly Item[] | undefined => (items.length ? items : undefined);
  const children = [...agent.subAgents].map(([name, child]) =>
    child instanceof Error ? { name } : { name, description: child.spec.description },
  );
  const settings = {
    model,
    temperature: params.temperature,
    max_tokens: params.max_tokens || undefined,
    reasoning_effort: params.reasoning_effort || undefined,
    num_ctx: params.num_ctx || undefined,
    response_format: agent.format,
    tools: unlessEmpty([...new Set(tools)].sort()),
    mcp_servers: unlessEmpty(mcp_servers.map((server) => ({ name: server.name, tools: server.tools }))),
    sub_agents: unlessEmpty(children),
  };
  return { settings: JSON.parse(JSON.stringify(settings)), system: systemPrompt(agent, vars, "") };
}

/** Give the result each of a run's requests in turn. */
export function followRequests({ host }: Run): (request: ModelRequest) => News {
  let previous: Message | undefined;
  return ({ messages }) => {
    const last = messages.at(-1);
    const fresh = last === previous ? undefined : last;
    previous = last;
    if (fresh?.role === "tool") return { results: fresh.results };
    if (fresh?.role !== "user") return {};
    const digest = (base64: string): string => toHex(host.codec.sha256(host.codec.fromBase64(base64)));
    const attachments = fresh.media?.map(({ mediaType, data }) => `${mediaType} sha256:${digest(data)}`);
    return { user: fresh.text, attachments };
  };
}

export function mapStrings(data: JsonObject, change: (text: string) => string): JsonObject {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) => (typeof value === "string" ? change(value) : value));
}
