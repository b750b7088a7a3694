import { rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { NOTICES, packageNotices } from "./notices.ts";

/** Fills a folder with the entries, one chunk for each feature that a run may not need, and the licence notices. */
export async function bundle(folder: string, entries: Record<string, string>): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  const modules: string[] = [];
  // One build for each entry, so that none starts slower for sharing its chunks with another.
  for (const [name, entry] of Object.entries(entries)) {
    const { output } = await build({
      input: { [name]: entry },
      platform: "neutral",
      external: /^node:/,
      // The MCP packages then check schemas without Node's modules and without generating code.
      resolve: { mainFields: ["module", "main"], conditionNames: ["browser", "default"] },
      output: {
        dir: folder,
        // Node starts its ES module loader in about 6 ms, which is half of all that axe may add to a run.
        format: "cjs",
        dynamicImportInCjs: false,
        strict: true,
        entryFileNames: "[name].cjs",
        chunkFileNames: "[name]-[hash].cjs",
        minify: true,
      },
    });
    modules.push(...output.flatMap((chunk) => (chunk.type === "chunk" ? chunk.moduleIds : [])));
  }
  writeFileSync(`${folder}/${NOTICES}`, packageNotices(modules));
}
