// The packed tarball, in a strict TypeScript project outside the checkout.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { projectWithPackage } from "../package/pack.js";
import { toolResultsOf, userOf } from "../support/mock-provider.js";
import { ROOT, scenario } from "../support/world.js";

const PAGE = fs.readFileSync(path.join(ROOT, "docs/library.md"), "utf8");
const EXAMPLES = [...PAGE.matchAll(/^```ts\n(.*?)^```\n\n```text\n(.*?)^```/gms)];

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  verbatimModuleSyntax: true,
  skipLibCheck: false,
  module: "nodenext",
  target: "es2022",
};

/** For each prompt on the page, the model's tool calls and then its answer. */
const SCRIPT = {
  "-if (user) {\n+if (true) {": [[], "This removes the check for a user."],
  "How bad is that?": [[], "Anyone can get in."],
  "Do we have bolts?": [[["stock", { part: "bolt" }]], "Yes, 42."],
  "Look around.": [[["list_directory", { path: "." }]], "Done."],
  "Fix the typo in note.txt, then run the tests.": [
    [
      ["read_file", { path: "note.txt" }],
      ["write_file", { path: "note.txt", content: "hello" }],
      ["run_command", { command: "false" }],
    ],
    "Done.",
  ],
};

const COMMON_JS = `
import axe = require("axe-agents");
axe.runAgent("reviewer", { prompt: "How bad is that?" }).then(async ({ content }) => {
  console.log(content, Object.keys(axe).sort().join(), (await import("axe-agents")).AgentError === axe.AgentError);
});`;

const MISTAKES = `
import { type AgentDefinition, loadAgent, runAgent } from "axe-agents";
export const frozen = { name: "a", model: "p/m", tools: ["read_file"] } as const satisfies AgentDefinition;
// @ts-expect-error
loadAgent({ name: "a" });
// @ts-expect-error
loadAgent({ name: "a", model: "p/m", tools: ["read_files"] });
// @ts-expect-error
loadAgent({ name: "a", model: "p/m", budget: { max_cost: "1" } });
// @ts-expect-error
runAgent("a", { beforeToolCall: () => true });
// @ts-expect-error
runAgent("a", { onEvent: (event) => event.text });
// @ts-expect-error
runAgent("a", { tools: [{ name: "t", description: "", run: () => 7 }] });
// @ts-expect-error
import type { Envelope } from "axe-agents";`;

scenario("the package's library", { timeout: 540_000 }, async (world, t) => {
  const project = await projectWithPackage(world);
  const node = (...args) => world.spawn([process.execPath, ...args], { cwd: project });
  async function compile(files, options) {
    for (const [name, text] of Object.entries(files)) world.write(`project/${name}`, text);
    const config = { compilerOptions: { ...STRICT, ...options }, files: Object.keys(files) };
    world.write("project/tsconfig.json", JSON.stringify(config));
    const { code, stdout, stderr } = await node(path.join(ROOT, "node_modules/typescript/bin/tsc"));
    assert.equal(code, 0, stdout + stderr);
  }
  const withNode = { types: ["node"], typeRoots: [path.join(ROOT, "node_modules/@types")], lib: ["es2022"] };

  world.agent("", { name: "reviewer" });
  world.write("project/note.txt", "helo");
  world.script = (request) => {
    const [calls, text] = SCRIPT[userOf(request)];
    return calls.length > 0 && toolResultsOf(request).length === 0 ? { calls } : { text };
  };

  await t.test("each example in the docs compiles, and prints what the page says", async () => {
    assert.equal(EXAMPLES.length, PAGE.match(/^```ts/gm).length);
    await compile(Object.fromEntries(EXAMPLES.map(([, source], index) => [`example${index}.ts`, source])), withNode);
    for (const [index, [, , printed]] of EXAMPLES.entries()) {
      const { code, stdout, stderr } = await node(`example${index}.js`);
      assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: printed, stderr: "" });
    }
    assert.equal(world.read("project/note.txt"), "helo");
  });

  await t.test("CommonJS gets the same three exports", async () => {
    await compile({ "common.cts": COMMON_JS }, withNode);
    assert.equal((await node("common.cjs")).stdout, "Anyone can get in. AgentError,loadAgent,runAgent true\n");
  });

  await t.test("the types need no other package, and catch mistakes", () =>
    compile({ "mistakes.ts": MISTAKES }, { types: [], noEmit: true }),
  );
});
