// The official conformance suite's client scenarios. The suite needs Node 22, and its servers listen on every
// interface, so it runs in a network namespace that has only loopback.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { needs, ROOT, scenario } from "../support/world.js";
import { official } from "./support.js";

const CACHED = path.join(
  process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"),
  "axe-test/node22/node/bin/node",
);
const NODE_22 = [process.execPath, CACHED].find(
  (node) => Number.parseInt(spawnSync(node, ["-p", "process.versions.node"]).stdout, 10) >= 22,
);
const ISOLATED = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"];
const canIsolate = spawnSync(ISOLATED[0], [...ISOLATED.slice(1), "true"]).status === 0;
const NEEDS = needs("Node 22 and bubblewrap", NODE_22 && canIsolate);

for (const name of ["initialize", "tools_call", "sse-retry"]) {
  scenario(`conformance: ${name}`, NEEDS, async (world) => {
    const client = `${process.execPath} ${path.join(ROOT, "test/mcp/conformance-client.js")}`;
    const suite = [official("conformance"), "client", "--command", client, "--scenario", name, "--timeout", "100000"];
    const env = process.env.AXE_BINARY ? { AXE_BINARY: path.resolve(process.env.AXE_BINARY) } : {};
    const { code, stdout, stderr } = await world.spawn([...ISOLATED, NODE_22, ...suite], { env });
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout + stderr, /Passed: ([1-9]\d*)\/\1, 0 failed/);
  });
}
