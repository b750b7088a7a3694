// Writes dist/bundle: the entries, and one chunk for each feature that a run may not need.
import { chmodSync, rmSync } from "node:fs";
import { build } from "rolldown";

const OUT = "dist/bundle";

rmSync(OUT, { recursive: true, force: true });
await build({
  input: { cli: "src/host/node/main.ts" },
  platform: "neutral",
  external: /^node:/,
  resolve: { mainFields: ["module", "main"] },
  output: {
    dir: OUT,
    // Node starts its ES module loader in about 6 ms, which is half of all that axe may add to a run.
    format: "cjs",
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    minify: true,
  },
});
chmodSync(`${OUT}/cli.cjs`, 0o755);
