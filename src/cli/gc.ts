import type { Arguments } from "./arguments.ts";
import type { Cli } from "./cli.ts";

/** `axe gc` */
export async function gc(_cli: Cli, _args: Arguments): Promise<number> {
  throw new Error("gc is not built yet");
}
