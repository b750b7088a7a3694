import { rmSync, writeFileSync } from "node:fs";
import { build, type Plugin } from "rolldown";
import { NOTICES, packageNotices } from "./notices.ts";

/** The MCP packages' zod keeps its settings on the global object, where the library would share them with its caller's. */
const PRIVATE_ZOD: Plugin = {
  name: "private-zod",
  transform: { filter: { code: "globalThis.__zod_global" }, handler: (code) => `const globalThis = {};\n${code}` },
};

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
      plugins: [PRIVATE_ZOD],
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
