// Writes dist/bundle, which is the npm package.
import { chmodSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { cacheOf, compileChunk } from "../src/host/node/chunks.ts";
import { bundle } from "./bundle.ts";
import { declarationsOf } from "./declarations.ts";
import { definitionType } from "./definition-type.ts";

const LIBRARY = "src/library/index.ts";

await bundle("dist/bundle", { cli: "src/host/node/launch.ts", main: "src/host/node/main.ts", library: LIBRARY });
chmodSync("dist/bundle/cli.cjs", 0o755);
writeBytecode("dist/bundle/main.cjs");
writeFileSync("dist/bundle/library.d.cts", declarationsOf(LIBRARY, { AgentDefinition: definitionType() }));

function writeBytecode(file: string): void {
  // V8 would compile each function only at its first call. It also refuses bytecode written under other flags.
  setFlagsFromString("--no-lazy");
  const script = compileChunk(file);
  setFlagsFromString("--lazy");
  writeFileSync(cacheOf(file), script.createCachedData());
}
