// Rewrites the generated part of the two reference pages. With --check it only says whether they are current.
import { readFileSync, writeFileSync } from "node:fs";
import type { JsonSchema } from "@valibot/to-json-schema";
import { COMMANDS } from "../src/cli/commands.ts";
import { describeCommand } from "../src/cli/help.ts";
import { agentJsonSchema } from "../src/config/json-schema.ts";

const MARK = "<!-- The rest is written by `npm run docs`. -->\n";

const pages = {
  "docs/commands.md": COMMANDS.map((each) => `\n## axe ${each.name}\n\n\`\`\`text\n${describeCommand(each)}\`\`\`\n`),
  "docs/agent-file.md": describeTable(agentJsonSchema(), "", "Top level"),
};

for (const [file, parts] of Object.entries(pages)) {
  const current = readFileSync(file, "utf8");
  const wanted = `${current.split(MARK)[0]}${MARK}${parts.join("")}`;
  if (!process.argv.includes("--check")) writeFileSync(file, wanted);
  else if (current !== wanted) throw new Error(`${file} is out of date. Run: npm run docs`);
}

function describeTable(table: JsonSchema, path: string, title: string, about = ""): string[] {
  const rows = [`\n### ${title}\n\n${about && `${about}\n\n`}| Key | Type | Default | Meaning |\n|---|---|---|---|\n`];
  const below: string[] = [];
  for (const [key, property] of Object.entries(table.properties ?? {})) {
    const [schema] = schemasIn(property);
    if (!schema) continue;
    const [item] = schemasIn(schema.items);
    const inner = item?.properties ? item : schema;
    const name = path + key;
    if (inner.properties) {
      below.push(...describeTable(inner, `${name}.`, item ? `[[${name}]]` : `[${name}]`, schema.description));
    } else {
      const fallback = table.required?.includes(key) ? "required" : defaultOf(schema);
      rows.push(`| \`${key}\` | ${typeOf(schema)} | ${fallback} | ${schema.description} |\n`);
    }
  }
  return [...rows, ...below];
}

function schemasIn(value: JsonSchema["items"] | JsonSchema["anyOf"]): JsonSchema[] {
  return [value].flat().filter((each) => typeof each === "object");
}

function typeOf(schema: JsonSchema): string {
  if (schema.anyOf) return schemasIn(schema.anyOf).map(typeOf).join(" or ");
  if (schema.enum) return schema.enum.map((choice) => `\`${choice}\``).join(", ");
  if (schema.type === "object") return "table";
  const [item] = schemasIn(schema.items);
  return item ? `list of ${item.enum ? typeOf(item) : `${typeOf(item)}s`}` : String(schema.type);
}

function defaultOf({ default: value }: JsonSchema): string {
  return value === undefined || value === "" || typeof value === "object" ? "" : `\`${JSON.stringify(value)}\``;
}
