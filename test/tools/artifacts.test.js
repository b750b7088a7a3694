import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/world.js";
import { ALL_TOOLS, BUBBLEWRAP, command, FILE_TOOLS, runTurns, snapshot } from "./support.js";

const ENABLED = `${FILE_TOOLS}\n[artifacts]\nenabled = true\n`;
const write = (path, artifact) => ["write_file", { path, content: "abc", artifact }];

scenario("artifacts go to a folder in the cache, which is removed afterwards", async (world) => {
  world.agent(ENABLED);
  const calls = [
    write("d/f", "true"),
    ["read_file", { path: "d/f", artifact: true }],
    ["list_directory", { path: ".", artifact: true }],
  ];
  const { results, json, stderr } = await runTurns(world, [calls], ["--json"]);
  assert.deepEqual([results, stderr], [["wrote 3 bytes to d/f", "1: abc", "d/"], ""]);
  assert.deepEqual(json.artifacts, [{ path: "d/f", agent: "a", size: 3 }]);
  assert.deepEqual([snapshot(world.cwd), snapshot(world.path("cache/axe/artifacts"))], [{}, {}]);
});

scenario("a failed run removes its folder too", async (world) => {
  world.agent(`max_turns = 2\n${ENABLED}`);
  world.reply({ calls: [write("f", true)] });
  const { code, json } = await world.run(["--json"]);
  assert.deepEqual([code, json.artifacts.length, snapshot(world.path("cache/axe/artifacts"))], [1, 1, {}]);
});

scenario("--keep-artifacts keeps the folder, and says where it is", async (world) => {
  world.agent(ENABLED);
  const { stderr } = await runTurns(world, [[write("f", true)]], ["--keep-artifacts"]);
  assert.deepEqual(snapshot(/kept in (.+)/.exec(stderr)[1]), { f: "abc" });
});

scenario("artifacts.dir is under the workdir, stays, and lists only what this run wrote", async (world) => {
  world.write("project/out/old", "old");
  world.agent(`workdir = "${world.path("project")}"\n${ENABLED}dir = "out"\ndefault_write = true`);
  const { json } = await runTurns(world, [[write("new"), write("plain", false)]], ["--json"]);
  assert.deepEqual(snapshot(world.path("project")), { out: { new: "abc", old: "old" }, plain: "abc" });
  assert.deepEqual(json.artifacts, [{ path: "new", agent: "a", size: 3 }]);
});

scenario("--artifact-dir turns artifacts on, wins over the file, and cannot be left", async (world) => {
  world.agent(`${FILE_TOOLS}\n[artifacts]\nenabled = true\ndir = "unused"`);
  const { results } = await runTurns(world, [[write("f", true), write("../g", true)]], ["--artifact-dir", "../out"]);
  assert.match(results[1], /it is outside/);
  world.agent(FILE_TOOLS);
  await runTurns(world, [[write("h", true)]], ["--artifact-dir", "../out"]);
  assert.deepEqual([snapshot(world.path("out")), snapshot(world.cwd)], [{ f: "abc", h: "abc" }, {}]);
});

scenario("a model that looks for an artifact in the workdir is told where it is", async (world) => {
  world.agent(`${ENABLED}default_write = true`);
  const [, found, missing] = await world.useTools(
    write("f"),
    ["read_file", { path: "f" }],
    ["read_file", { path: "g" }],
  );
  assert.match(found, /^cannot read f: .* in the artifacts\. Set "artifact" to true$/);
  assert.equal(missing, "cannot read g: no such file");
});

scenario("with artifacts off, asking for one is an error result", async (world) => {
  world.agent(FILE_TOOLS);
  const { results, json } = await runTurns(world, [[write("f", true)]], ["--json"]);
  assert.match(results[0], /artifacts are off/);
  assert.deepEqual([json.artifacts, fs.readdirSync(world.cwd)], [undefined, []]);
});

scenario("a folder that cannot be made exits 2 before any request", async (world) => {
  world.agent(FILE_TOOLS);
  const { code, stderr } = await world.run(["--artifact-dir", `${world.write("file", "")}/out`]);
  assert.deepEqual([code, world.requests.length], [2, 0]);
  assert.match(stderr, /cannot make the artifacts folder .*file\/out: part of the path is not a folder/);
  assert.match((await world.run(["--artifact-dir", world.path("file")])).stderr, /file: a file has that name/);
});

scenario("a sub-agent's command shares the folder, and is credited", BUBBLEWRAP, async (world) => {
  world.agent(`sub_agents = ["b"]\n${ENABLED}`);
  world.agent(ALL_TOOLS, { name: "b" });
  const delegation = [write("plan", true), ["call_agent", { agent: "b", task: "t" }]];
  const copy = command('cd "$AXE_ARTIFACT_DIR"; cat plan plan > report');
  world.reply({ calls: delegation }, { calls: [copy] }, { text: "done" });
  assert.deepEqual((await world.run(["--json"])).json.artifacts, [
    { path: "plan", agent: "a", size: 3 },
    { path: "report", agent: "b", size: 6 },
  ]);
});
