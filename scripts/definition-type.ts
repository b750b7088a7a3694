import type { JsonSchema } from "@valibot/to-json-schema";
import { agentJsonSchema } from "../src/config/json-schema.ts";

/** The type of an agent definition, with each key's description, and without the validator that it comes from. */
export function definitionType(): string {
  return `/** An agent file as an object. */\ninterface AgentDefinition ${typeOf(agentJsonSchema(), "")}`;
}

function typeOf(schema: JsonSchema | boolean | undefined, indent: string): string {
  if (typeof schema !== "object") return "unknown";
  const { type, anyOf, items, properties, additionalProperties } = schema;
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  if (anyOf) return anyOf.map((option) => typeOf(option, indent)).join(" | ");
  if (type === "array") return `ReadonlyArray<${typeOf([items].flat()[0], indent)}>`;
  if (properties) return `{\n${membersOf(schema, `${indent}\t`)}${indent}}`;
  if (type === "object") return `Record<string, ${typeOf(additionalProperties, indent)}>`;
  return type === "integer" ? "number" : String(type ?? "unknown");
}

function membersOf({ properties = {}, required = [] }: JsonSchema, indent: string): string {
  const members = Object.entries(properties).map(([key, schema]) => {
    const comment = typeof schema === "object" && schema.description ? `${indent}/** ${schema.description} */\n` : "";
    return `${comment}${indent}${key}${required.includes(key) ? "" : "?"}: ${typeOf(schema, indent)};\n`;
  });
  return members.join("");
}
