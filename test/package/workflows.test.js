import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { needs, onPath, ROOT, scenario } from "../support/world.js";

scenario("actionlint finds nothing in the workflows", needs("actionlint", onPath("actionlint")), async (world) => {
  const folder = path.join(ROOT, ".github/workflows");
  const { code, stdout, stderr } = await world.spawn(["actionlint", ...fs.readdirSync(folder)], { cwd: folder });
  assert.equal(code, 0, stdout + stderr);
});
