import { AxeError, messageOf } from "../core/errors.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { MAX_TOML_BYTES } from "../core/limits.ts";
import type { ResponseFormat } from "../core/model.ts";
import type { Host } from "../host/host.ts";
import type { AgentSpec } from "./agent-schema.ts";
import { readConfigText } from "./text-file.ts";

/** Turns `params.response_format` into what a request carries. `file` is the schema's, if it has one. */
export function loadFormat(
  host: Host,
  written: NonNullable<AgentSpec["params"]["response_format"]>,
  bases: readonly string[],
  place: () => string,
): { format?: ResponseFormat; file?: string } {
  const { type, schema } = typeof written === "string" ? { type: written, schema: undefined } : written;
  if (type === "text") return {};
  if (type === "json_object") return { format: { type } };
  if (typeof schema !== "string") return { format: named(JSON.parse(JSON.stringify(schema))) };

  const tried = [...new Set(bases.map((base) => host.path.resolve(base, schema)))];
  const file = tried.find((path) => host.fs.stat(path));
  if (file) return { format: named(readSchema(host, file)), file };
  throw new AxeError(
    "config",
    `${place()} "${schema}" not found. Correct it, or put it at one of: ${tried.join(", ")}`,
  );
}

function named({ name, ...schema }: JsonObject): ResponseFormat {
  return { type: "json_schema", name: typeof name === "string" && name ? name : "response", schema };
}

function readSchema(host: Host, file: string): JsonObject {
  const text = readConfigText(host, file, MAX_TOML_BYTES);
  try {
    const schema: JsonObject = JSON.parse(text);
    if (!isObject(schema)) throw new Error("it is not a JSON object");
    return schema;
  } catch (error) {
    throw new AxeError("config", `${file} is not a JSON Schema: ${messageOf(error)}. Correct the file.`);
  }
}
