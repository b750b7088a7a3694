import assert from "node:assert/strict";
import fs from "node:fs";
import { HANG } from "../support/mock-provider.js";
import { eventually, scenario } from "../support/world.js";
import { FILE, record, replay, scriptAgents } from "./support.js";

/** A file that users have in their repositories. Never edit it: a new format gets a new fixture. */
const VERSION_1 = fs.readFileSync(new URL("fixtures/version-1.json", import.meta.url), "utf8");
const ANSWER = "The note says:\nhello";

function setUp(world, recording = VERSION_1) {
  world.agent('system_prompt = "top\\nBe brief."\ntools = ["read_file"]\nsub_agents = ["b"]');
  world.agent('system_prompt = "child"\ndescription = "Helps"', { name: "b" });
  world.write(`work/${FILE}`, recording);
}

scenario("format version 1 replays", async (world) => {
  setUp(world);
  const { json } = await replay(world, ["--json"]);
  assert.equal(json.content, ANSWER);
  assert.deepEqual([json.total_input_tokens, json.tool_call_details[1].output], [30, `Worked in ${world.cwd}.`]);
});

scenario("format version 1 is what gets written", async (world) => {
  setUp(world, "");
  world.write("work/note.txt", "hello");
  const calls = [
    ["read_file", { path: "note.txt" }],
    ["call_agent", { agent: "b", task: "Check it." }],
  ];
  scriptAgents(world, { top: [{ calls }, { text: ANSWER }], child: [{ text: `Worked in ${world.cwd}.` }] });
  await record(world);
  assert.equal(world.read(`work/${FILE}`), VERSION_1);
});

scenario("a BOM, CRLF or a formatter changes nothing", async (world) => {
  const reverse = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  for (const saved of [`\ufeff${VERSION_1.replaceAll("\n", "\r\n")}`, JSON.stringify(JSON.parse(VERSION_1, reverse))]) {
    setUp(world, saved);
    assert.equal((await replay(world)).stdout, ANSWER);
  }
});

scenario("a damaged recording is refused with its place and the fix, and left as it is", async (world) => {
  const lines = VERSION_1.split("\n");
  for (const [damaged, message] of [
    ["", /recording\.json:1: .* not JSON.*--record/],
    [lines.slice(0, 12).join("\n"), /recording\.json:12: .* not JSON/],
    [lines.toSpliced(7, 0, "<<<<<<< HEAD").join("\n"), /recording\.json:8: .* not JSON/],
    ["[1]", /is not a recording/],
    ['{"axe_recording":2}', /format version 2.*Upgrade axe/],
    ['{"axe_recording":1,"runs":[]}', /damaged at runs .*at least one run/],
    [VERSION_1.replace('"input_tokens": 10', '"input_tokens": "10"'), /at runs\.0\.turns\.0\.reply\.input_tokens/],
    [VERSION_1.replace('"result"', '"reslt"'), /at runs\.0\.turns\.0\.reply\.calls\.0\.reslt \(unknown key\)/],
    [VERSION_1.replace('"/0.1"', '"/0.7"'), /b now runs where the recording has no run/],
    [Buffer.from(`\ufeff${VERSION_1}`, "utf16le"), /not UTF-8/],
  ]) {
    setUp(world, damaged);
    const { code, stdout, stderr } = await replay(world);
    assert.deepEqual([code, stdout], [1, ""], stderr);
    assert.match(stderr, message);
    assert.deepEqual(fs.readFileSync(world.path("work", FILE)), Buffer.from(damaged));
  }
  fs.truncateSync(world.path("work", FILE), 129 * 2 ** 20);
  assert.match((await replay(world)).stderr, /over the limit of 128 MiB/);
  fs.rmSync(world.path("work", FILE));
  assert.match((await replay(world)).stderr, /there is no recording at recording\.json/);
});

scenario("a run that never asked its model, or was interrupted, leaves the old recording", async (world) => {
  setUp(world);
  await record(world, [], { code: 2, env: { OPENAI_API_KEY: "" } });
  await record(world, ["--dry-run"]);
  world.reply(HANG);
  const running = world.run(["--record", FILE]);
  await eventually(() => world.last);
  running.child.kill("SIGINT");
  assert.equal((await running).code, 130);
  assert.equal(world.read(`work/${FILE}`), VERSION_1);
});

scenario("a place that cannot hold a recording is refused before the model is asked", async (world) => {
  setUp(world);
  for (const flags of [["--record", "."], ["--record="], ["--record", "x", "--replay", FILE]]) {
    const { code, stderr } = await world.run(flags);
    assert.equal(code, 1);
    assert.match(stderr, /not a plain file|contradict/);
  }
  assert.equal(world.requests.length, 0);
});

scenario("a recording that cannot be written costs the exit code and not the answer", async (world) => {
  setUp(world);
  const { code, stdout, stderr } = await world.run(["--record", `${FILE}/inside.json`]);
  assert.deepEqual([code, stdout], [1, "ok"]);
  assert.match(stderr, /cannot write the recording/);
});
