import { isObject } from "../core/json.ts";

const PLAIN_KEYWORDS = ["type", "title", "description", "enum", "const", "required", "additionalProperties"];
const NESTING_KEYWORDS = ["properties", "items", "anyOf"];
const KEYWORDS = new Set([...PLAIN_KEYWORDS, ...NESTING_KEYWORDS]);

/**
 * Whether a schema keeps to what every vendor's strict mode takes: an object at the root, closed objects throughout,
 * and no references or bounds. OpenAI also wants every property required.
 */
export function fitsStrictMode(schema: Record<string, unknown>, optionalProperties: "allowed" | "refused"): boolean {
  const fits = (node: unknown): boolean => {
    if (!isObject(node) || !Object.keys(node).every((keyword) => KEYWORDS.has(keyword))) return false;
    if (Array.isArray(node.anyOf)) return node.anyOf.every(fits);
    const types = [node.type].flat();
    if (types.includes("array") && !fits(node.items)) return false;
    if (!types.includes("object")) return node.type !== undefined;
    if (node.additionalProperties !== false || !isObject(node.properties)) return false;
    const required = new Set(Array.isArray(node.required) ? node.required : []);
    return Object.entries(node.properties).every(
      ([name, property]) => (optionalProperties === "allowed" || required.has(name)) && fits(property),
    );
  };
  return schema.type === "object" && !schema.anyOf && fits(schema);
}

/** The APIs allow letters, digits, `_` and `-`. */
export function schemaName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "response";
}
