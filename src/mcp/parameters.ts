import { isObject, type JsonObject } from "../core/json.ts";

type Schema = Record<string, unknown>;

const COMBINERS = ["allOf", "anyOf", "oneOf"];
const REFUSED_AT_ROOT = [...COMBINERS, "enum", "not"];
/** The keywords that hold a schema or a list of them, and those that hold them by name. */
const NESTING = [...COMBINERS, "items", "prefixItems", "additionalProperties"];
const NAMING = ["properties", "$defs", "definitions"];

/**
 * MCP allows schemas for which a provider refuses the whole request. This gives one that they all take.
 * It may allow more than the original, by which the server still judges each call.
 */
export function portableParameters(schema: Schema): JsonObject {
  const entries = Object.entries(schema);
  const refused = entries.filter(([keyword]) => REFUSED_AT_ROOT.includes(keyword));
  const root = Object.fromEntries(entries.filter(([keyword]) => !REFUSED_AT_ROOT.includes(keyword)));
  const branches = COMBINERS.flatMap((keyword) => schema[keyword]).filter(isObject);
  const properties = new Map<string, unknown[]>();
  for (const branch of branches) {
    for (const [name, property] of Object.entries(propertiesOf(branch))) {
      const forms = properties.get(name) ?? [];
      forms.push(property);
      properties.set(name, forms);
    }
  }
  const lifted = [...properties].map(([name, forms]) => [name, forms.length > 1 ? { anyOf: forms } : forms[0]]);
  root.properties = { ...Object.fromEntries(lifted), ...propertiesOf(schema) };
  if (refused.length > 0) {
    const rule = `The arguments must also match ${JSON.stringify(Object.fromEntries(refused))}`;
    root.description = [root.description, rule].filter(Boolean).join("\n");
  }
  return withItems(root) as JsonObject;
}

function propertiesOf({ properties }: Schema): Schema {
  return isObject(properties) ? properties : {};
}

/** OpenAI wants `items` on every array. */
function withItems(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(withItems);
  if (!isObject(node)) return node;
  const fitted: Schema = { ...node };
  for (const keyword of NESTING) if (keyword in node) fitted[keyword] = withItems(node[keyword]);
  for (const keyword of NAMING) {
    const named = node[keyword];
    if (!isObject(named)) continue;
    fitted[keyword] = Object.fromEntries(Object.entries(named).map(([name, schema]) => [name, withItems(schema)]));
  }
  if ([node.type].flat().includes("array")) fitted.items ??= {};
  return fitted;
}
