// Writes dist/bundle, which is the npm package.
import { chmodSync } from "node:fs";
import { bundle } from "./bundle.ts";

await bundle("dist/bundle", { cli: "src/host/node/main.ts" });
chmodSync("dist/bundle/cli.cjs", 0o755);
