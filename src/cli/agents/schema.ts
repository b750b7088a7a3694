import { agentJsonSchema } from "../../config/json-schema.ts";
import type { Cli } from "../cli.ts";

/** `axe agents schema` */
export function schema(cli: Cli): number {
  cli.print(`${JSON.stringify(agentJsonSchema(), undefined, 2)}\n`);
  return 0;
}
