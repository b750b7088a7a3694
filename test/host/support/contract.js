// The contract suite runs each case on Node, and also in the shell when AXE_BINARY is set.
// A case hands a function to the host as source, so the function can use only its arguments.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { bundle } from "../../../scripts/bundle.ts";
import { needs, ROOT, scenario } from "../../support/world.js";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "axe-probe-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

const entry = (name) => path.join(ROOT, "test/host/support", name);
const hosts = [{ name: "node", command: [process.execPath, path.join(folder, "node/main.cjs")] }];
await bundle(path.join(folder, "node"), { main: entry("on-node.js") });

if (process.env.AXE_BINARY) {
  const shell = path.join(ROOT, "dist/run-chunks");
  hosts.push({ name: "native", command: [shell], options: needs("npm run build:binary", fs.existsSync(shell)) });
  const globals = path.join(ROOT, "src/host/native/globals/index.ts");
  await bundle(path.join(folder, "native"), { globals, main: entry("on-native.js") });
}

/**
 * A scenario for each host, or for the one that `only` names. Its body gets the World and:
 * `call(fn, input, options)`, for what `fn` returns; `start(...)`, for its process; `words(fn, input)`, for its command.
 */
export function contract(title, ...rest) {
  const body = rest.pop();
  const { only, skip } = rest[0] ?? {};
  for (const { name, command, options } of hosts.filter((host) => !only || host.name === only)) {
    scenario(`${title} (${name})`, { skip: skip || options?.skip }, (world) => {
      world.env.CHUNKS = path.join(folder, "native");
      const words = (fn, input = null) => [...command, String(fn), JSON.stringify(input)];
      const start = (fn, input, spawnOptions) => world.spawn(words(fn, input), spawnOptions);
      const call = async (...args) => {
        const result = await start(...args);
        assert.equal(result.code, 0, result.stderr);
        return result.stdout === "" ? undefined : result.json;
      };
      return body({ world, call, start, words });
    });
  }
}
