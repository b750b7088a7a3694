import assert from "node:assert/strict";
import fs from "node:fs";
import { createNodeHost } from "../../src/host/node/index.ts";
import { acquireLock } from "../../src/storage/lock.ts";
import { failure, systemOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";
import { bytesOf, entries, filesBeside, MEMORY, withMemory } from "./support.js";

const FIXTURE = fs.readFileSync(new URL("fixtures/v1.md", import.meta.url), "utf8");
const memoryOf = (world) => systemOf(world.last).replace("## Memory\n\n", "");

scenario("a run is stored privately and masked, and the next one sees it", async (world) => {
  world.agent(withMemory());
  await world.run([], { stdin: `my key is\n${world.env.OPENAI_API_KEY}\n` });
  const stored = world.read(MEMORY);
  assert.match(stored, /^## [\d-]{10}T[\d:]{8}Z\n\*\*Task:\*\* my key is \[redacted\]\n\*\*Result:\*\* ok\n\n$/);
  assert.equal(fs.statSync(world.path(MEMORY)).mode & 0o777, 0o600);
  await world.run();
  assert.equal(memoryOf(world), stored.trim());
  assert.deepEqual(filesBeside(world), ["a.md"]);
});

scenario("a failed run, a spent budget and a dry run store nothing", async (world) => {
  world.agent(`tools = ["read_file"]\n${withMemory()}`);
  world.reply(failure(500), { calls: [["read_file", { path: "x" }]] });
  const runs = [await world.run(), await world.run(["--max-tokens", "1"]), await world.run(["--dry-run"])];
  assert.deepEqual([runs.map(({ code }) => code), world.exists("data/axe/memory")], [[3, 4, 0], false]);
});

scenario("the fixture opens, however an editor saved it", async (world) => {
  const fromFirst = FIXTURE.slice(FIXTURE.indexOf("## 2026"));
  const otherEnds = ["\r\n", "\r"].map((end) => FIXTURE.replaceAll("\n", end));
  const forms = [FIXTURE, `\ufeff${fromFirst}`, FIXTURE.trimEnd(), ...otherEnds];
  world.agent(withMemory("last_n = 3\nmax_entries = 4"));
  for (const text of forms) {
    world.write(MEMORY, text);
    assert.equal((await world.run()).stderr, "");
    assert.equal(memoryOf(world), fromFirst.trim());
    assert.ok(world.read(MEMORY).startsWith(text));
    assert.match((await world.run()).stderr, /max_entries \(4\).*axe gc a\n$/);
  }
  world.agent(withMemory());
  world.write(MEMORY, FIXTURE);
  await world.run();
  assert.equal(memoryOf(world), FIXTURE.trim());
});

scenario("a memory that cannot be used warns, is left alone, and costs no answer", async (world) => {
  const utf16 = Buffer.from(`\ufeff${entries(1, 2)}`, "utf16le");
  world.write("work/wide.md", utf16);
  await world.sh("mkdir folder; mkfifo pipe; ln -s nowhere broken");
  const causes = { "wide.md": /UTF-16/, folder: /regular file/, pipe: /regular file/, "broken/a.md": /not added/ };
  for (const [path, cause] of Object.entries(causes)) {
    world.agent(withMemory(`path = "${path}"`));
    const { code, stdout, stderr } = await world.run();
    assert.deepEqual([code, stdout], [0, "ok"]);
    assert.match(stderr, cause);
  }
  assert.deepEqual(bytesOf(world, "work/wide.md"), utf16);
});

scenario("a memory past the limit is refused at once, and still appended to", async (world) => {
  world.agent(withMemory());
  fs.truncateSync(world.write(MEMORY, ""), 65 * 2 ** 20);
  const { stdout, stderr } = await world.run();
  assert.deepEqual([stdout, systemOf(world.last)], ["ok", ""]);
  assert.match(stderr, /over 64 MiB.*last_n/);
  assert.match(String(bytesOf(world, MEMORY).subarray(-16)), /Result:\*\* ok\n\n$/);
});

scenario("a lock that is held past the deadline costs no answer", async (world) => {
  world.agent(`timeout = 4\n${withMemory()}`);
  const signal = new AbortController().signal;
  world.defer(await acquireLock(createNodeHost(), world.path(`${MEMORY}.lock`), { signal }));
  const { code, stdout, stderr } = await world.run();
  assert.deepEqual([code, stdout, world.exists(MEMORY)], [0, "ok", false]);
  assert.match(stderr, /another axe still holds .*a\.md\.lock/);
});
