import assert from "node:assert/strict";
import fs from "node:fs";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { failure, HANG, toolResultsOf, userOf } from "../support/mock-provider.js";
import { eventually, ROOT, scenario } from "../support/world.js";

const FILE = "data/axe/sessions/a/s.jsonl";
const VERSION_1 = fs.readFileSync(`${ROOT}/test/fixtures/session-v1.jsonl`, "utf8");

const say = (world, text, ...flags) => world.run(["--session", "s", "-p", text, ...flags]);
const sent = (world) => world.last.body.messages.map(({ content }) => content);

scenario("a session continues its own conversation, and no other", async (world) => {
  world.agent();
  world.agent("", { name: "b" });
  await say(world, "one");
  assertAnswer(await say(world, "two"), "ok");
  assert.deepEqual(sent(world), ["one", "ok", "two"]);
  assert.equal(fs.statSync(world.path(FILE)).mode & 0o777, 0o600);
  assert.equal((await say(world, "three", "--dry-run", "--json")).json.session_messages, 4);
  await world.axe(["run", "b", "--session", "s", "-p", "other"]);
  assert.deepEqual(sent(world), ["other"]);
});

scenario("the longest name is saved, and a longer one is refused before any request", async (world) => {
  world.agent();
  assertFailure(await world.run(["--session", "x".repeat(201)]), 1, /--session name .*Shorten it/);
  assert.equal(world.requests.length, 0);
  assertAnswer(await world.run(["--session", "x".repeat(200)]), "ok");
});

scenario("a call that a refusal cut short is not kept, since providers reject one with no result", async (world) => {
  world.agent('tools = ["read_file"]');
  world.reply(
    { text: "Let me look.", calls: [["read_file", { path: "a" }]], finish: "content_filter" },
    { text: "ok" },
  );
  assertAnswer(await say(world, "one"), "Let me look.");
  await say(world, "two");
  assert.deepEqual(world.last.body.messages[1], { role: "assistant", content: "Let me look." });
});

scenario("a session of version 1 opens whole, also after an editor has saved it", async (world) => {
  world.agent('tools = ["read_file"]');
  for (const text of [VERSION_1, `\ufeff${VERSION_1.replaceAll("\n", "\r\n")}\r\n`]) {
    world.write(FILE, text);
    assertAnswer(await say(world, "Thanks"), "ok");
    assert.deepEqual(toolResultsOf(world.last), ["1: buy milk"]);
    assert.ok(world.last.raw.includes("iVBORw0KGgo=") && !world.last.raw.includes("opaque"));
    assert.ok(world.read(FILE).startsWith(VERSION_1));
  }
});

scenario("a failed or killed run leaves the session as it was, and free", async (world) => {
  world.agent();
  world.write(FILE, VERSION_1);
  world.reply(failure(500));
  assert.equal((await say(world, "fails")).code, 3);
  world.reply({ text: "costly" });
  assert.equal((await say(world, "over budget", "--max-tokens", "1")).code, 4);
  world.reply(HANG);
  const running = say(world, "killed");
  await eventually(() => world.requests.length === 3);
  running.child.kill("SIGKILL");
  await running;
  assert.equal(world.read(FILE), VERSION_1);
  world.reply({ text: "ok" });
  assertAnswer(await say(world, "again"), "ok");
});

scenario("runs that start together take turns", async (world) => {
  world.agent();
  world.script = (request) => ({ text: `re ${userOf(request)}` });
  await Promise.all(["1", "2", "3", "4", "5", "6"].map((text) => say(world, text)));
  await say(world, "last");
  const pairs = sent(world)
    .join(",")
    .match(/(\d),re \1/g);
  assert.deepEqual(pairs.map((pair) => pair[0]).sort(), ["1", "2", "3", "4", "5", "6"]);
});

scenario("waiting for a session ends at the timeout", async (world) => {
  world.agent();
  world.reply(HANG);
  say(world, "holds it");
  await eventually(() => world.last);
  assertFailure(await say(world, "waits", "--timeout", "1"), 3, /another run still has the session .*s\.jsonl/);
});

scenario("a damaged or newer session is refused with its place, and kept", async (world) => {
  world.agent();
  const cases = [
    [VERSION_1.slice(0, -20), /s\.jsonl:5: the session is damaged/],
    [VERSION_1.replace('"role":"tool"', '"role":"robot"'), /s\.jsonl:4/],
    ["notes\n", /s\.jsonl:1: this is not a session/],
    [VERSION_1.replace('"version":1', '"version":2'), /version 2 .*Upgrade axe/],
  ];
  for (const [text, message] of cases) {
    world.write(FILE, text);
    assertFailure(await say(world, "hello"), 1, message);
    assert.equal(world.read(FILE), text);
  }
  assert.equal(world.requests.length, 0);
});

scenario("a session that cannot be saved is exit 1, and costs neither the answer nor the past", async (world) => {
  world.agent();
  world.write(FILE, VERSION_1);
  const text = "x".repeat(20_000);
  world.reply({ text });
  const { code, stdout, stderr } = await world.sh("trap '' XFSZ; ulimit -f 8; axe run a --session s -p more");
  assert.deepEqual([code, stdout, world.read(FILE)], [1, text, VERSION_1]);
  assert.match(stderr, /cannot save the session .*s\.jsonl/);
  assert.deepEqual(fs.readdirSync(world.path("data/axe/sessions/a")), ["s.jsonl"]);
});

scenario("any name is one file in the agent's folder", async (world) => {
  world.agent();
  for (const name of ["../../out", "fix/登录", "fix%2f登录"]) assertAnswer(await world.run(["--session", name]), "ok");
  assert.deepEqual(fs.readdirSync(world.path("data/axe/sessions/a")).sort(), [
    "..%2f..%2fout.jsonl",
    "fix%252f登录.jsonl",
    "fix%2f登录.jsonl",
  ]);
  assertFailure(await world.run(["--session", ""]), 1, /needs a name/);
});
