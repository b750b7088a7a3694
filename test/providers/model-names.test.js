import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { findListing } from "../../src/cost/listed.ts";
import { ROOT } from "../support/world.js";

const MODEL = /["`](anthropic|bedrock|google|minimax|openai|opencode)\/([\w.:-]+)["`]/g;

function filesIn(folder) {
  const names = fs.readdirSync(path.join(ROOT, folder), { recursive: true });
  return names.filter((name) => /\.(md|toml|yml)$/.test(name)).map((name) => path.join(folder, name));
}

test("every hosted model that axe suggests is in the price list, so it exists and works with a dollar cap", async () => {
  const code = ["demo/find-model.ts", "src/cli/agents/init.ts", "src/config/agent-file.ts"];
  const named = ["README.md", ...code, ...filesIn("docs"), ...filesIn("examples")].flatMap((file) =>
    [...fs.readFileSync(path.join(ROOT, file), "utf8").matchAll(MODEL)].map((match) => [file, ...match.slice(1)]),
  );
  assert.ok(named.length > 10);
  for (const [file, provider, model] of named) {
    assert.ok(await findListing(provider, model), `${file} names ${provider}/${model}`);
  }
});
