import { type JsonSchema, type OverrideSchemaContext, toJsonSchema } from "@valibot/to-json-schema";
import { isObject } from "../core/json.ts";
import { agentSchema } from "./agent-schema.ts";

/** The agent file as JSON Schema, for editors and the reference page. */
export function agentJsonSchema(): JsonSchema {
  return { title: "axe agent", ...toJsonSchema(agentSchema, { typeMode: "input", overrideSchema: describeTable }) };
}

function describeTable({ valibotSchema, jsonSchema }: OverrideSchemaContext): JsonSchema | undefined {
  if (!("entries" in valibotSchema && isObject(valibotSchema.entries))) return undefined;
  const { entries } = valibotSchema;
  const properties = Object.entries(jsonSchema.properties ?? {}).map(([key, property]) => {
    const entry = entries[key];
    return [key, Object.assign({ description: isObject(entry) ? entry.description : undefined }, property)];
  });
  // axe only warns of an unknown key, and an editor should point at it.
  return { ...jsonSchema, properties: Object.fromEntries(properties), additionalProperties: false };
}
