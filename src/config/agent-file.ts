import { type AgentSpec, agentSchema } from "./agent-schema.ts";
import type { Document } from "./toml.ts";
import { keyError, type Validated, validate, type WarnOfKey } from "./validate.ts";

export const MODEL_ID = /^[^/\s]+\/\S+$/;
export const MODEL_ID_EXPECTED = 'must be provider/model, such as "anthropic/claude-sonnet-5-5"';

/** Validates an agent, including the rules that join one key to another. */
export function parseAgent(document: Document, warn: WarnOfKey): Validated<AgentSpec> {
  const parsed = validate(agentSchema, document, warn);
  const { mcp_servers, tests, params } = parsed.value;

  for (const [index, server] of mcp_servers.entries()) {
    const needed = server.transport === "stdio" ? "command" : "url";
    const problem = `is missing, and the transport ${server.transport} needs it. Add it.`;
    if (!server[needed]) throw keyError(document, ["mcp_servers", index, needed], problem);
  }
  for (const [key, tables] of Object.entries({ mcp_servers, tests })) {
    const seen = new Set<string>();
    for (const [index, { name }] of tables.entries()) {
      if (seen.has(name)) throw keyError(document, [key, index, "name"], `"${name}" is used twice. Rename one.`);
      seen.add(name);
    }
  }
  const format = params.response_format;
  if (format === "json_schema" || (typeof format === "object" && format.type === "json_schema" && !format.schema)) {
    const problem = 'needs a schema. Write it as a table with type = "json_schema" and schema.';
    throw keyError(document, ["params", "response_format"], problem);
  }
  return parsed;
}
