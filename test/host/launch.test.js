import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { cacheOf, compileChunk } from "../../src/host/node/chunks.ts";
import { ROOT, scenario } from "../support/world.js";

const BUNDLE = path.join(ROOT, "dist/bundle");

test("Node accepts the bytecode that the build wrote", () => {
  assert.equal(compileChunk(path.join(BUNDLE, "main.cjs")).cachedDataRejected, false);
});

scenario("the npm build runs when its bytecode is refused, cut short or missing", async (world) => {
  fs.cpSync(BUNDLE, world.path("bundle"), { recursive: true });
  const cache = cacheOf(world.path("bundle/main.cjs"));
  world.agent();
  const run = async (...flags) =>
    (await world.spawn([process.execPath, ...flags, world.path("bundle/cli.cjs"), "run", "a"])).stdout;
  assert.equal(await run("--no-opt"), "ok");
  fs.truncateSync(cache, fs.statSync(cache).size >> 1);
  assert.equal(await run(), "ok");
  fs.rmSync(cache);
  assert.equal(await run(), "ok");
});
