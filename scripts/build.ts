// Writes dist/bundle, which is the npm package.
import { chmodSync, writeFileSync } from "node:fs";
import { bundle } from "./bundle.ts";
import { declarationsOf } from "./declarations.ts";
import { definitionType } from "./definition-type.ts";

const LIBRARY = "src/library/index.ts";

await bundle("dist/bundle", { cli: "src/host/node/main.ts", library: LIBRARY });
chmodSync("dist/bundle/cli.cjs", 0o755);
writeFileSync("dist/bundle/library.d.cts", declarationsOf(LIBRARY, { AgentDefinition: definitionType() }));
