import assert from "node:assert/strict";
import fs from "node:fs";
import { failure, systemOf, toolNamesOf, userOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";
import { ARCHIVE, bytesOf, entries, filesBeside, MEMORY, withMemory } from "./support.js";

scenario("gc takes the agent's model and retry, and nothing else of it", async (world) => {
  world.write(MEMORY, entries(1, 4), 0o640);
  world.agent(`system_prompt = "OWN"\nskill = "gone"\nworkdir = "gone"\ntools = ["read_file"]\nsub_agents = ["gone"]
params.response_format = "json_object"\nvars.x = { required = true }\nretry = { max_retries = 1, initial_delay_ms = 1 }
${withMemory("last_n = 1\nmax_entries = 3")}`);
  world.reply(failure(503), { text: "ANALYSIS" });
  const { code, stdout, stderr } = await world.axe(["gc", "a"]);
  assert.deepEqual([code, stderr], [0, ""]);
  assert.equal(stdout, `ANALYSIS\n\nKept 1 entry, and moved 3 to ${world.path(ARCHIVE)}.\n`);
  assert.deepEqual([userOf(world.last), toolNamesOf(world.last)], [entries(1, 4).trim(), []]);
  assert.doesNotMatch(systemOf(world.last), /OWN|task-/);
  assert.deepEqual([world.read(MEMORY), world.read(ARCHIVE)], [entries(4, 4), entries(1, 3)]);
  assert.deepEqual(filesBeside(world), ["a.md", "a.md.archive"]);
  for (const file of [MEMORY, ARCHIVE]) assert.equal(fs.statSync(world.path(file)).mode & 0o777, 0o640);
});

scenario("gc keeps max_entries without last_n, and all with neither or in a dry run", async (world) => {
  world.write(MEMORY, entries(1, 4));
  world.agent(withMemory());
  assert.match((await world.axe(["gc", "a"])).stdout, /^ok\n\nNothing trimmed/);
  world.agent(withMemory("max_entries = 3"));
  const dry = await world.axe(["gc", "a", "--dry-run", "--model", "openai/other"]);
  assert.deepEqual(
    [dry.stdout, world.last.body.model],
    ["ok\n\nDry run: would archive 1 entry and keep 3.\n", "other"],
  );
  assert.deepEqual([world.read(MEMORY), world.exists(ARCHIVE)], [entries(1, 4), false]);
  await world.axe(["gc", "a"]);
  assert.equal(world.read(MEMORY), entries(2, 4));
});

scenario("a failed, empty or cut analysis trims nothing", async (world) => {
  world.write(MEMORY, entries(1, 4));
  world.agent(withMemory("last_n = 1"));
  world.reply(failure(500), { text: " " }, { text: "half", finish: "length" });
  for (const code of [3, 5, 5]) assert.equal((await world.axe(["gc", "a"])).code, code);
  assert.deepEqual([world.read(MEMORY), filesBeside(world)], [entries(1, 4), ["a.md"]]);
});

scenario("hand-written bytes survive, and a linked memory stays linked", async (world) => {
  const top = Buffer.from("\xef\xbb\xbf# Caf\xe9 notes\r\n\r\n", "latin1");
  const old = Buffer.from(`${entries(1, 2).replaceAll("\n", "\r\n")}a note \xff\r\n`, "latin1");
  const kept = Buffer.from(`${entries(3, 3)}no final newline \xe5`, "latin1");
  fs.symlinkSync(world.write("notes/real.md", Buffer.concat([top, old, kept])), world.path("work/link.md"));
  world.write("notes/real.md.archive", "earlier");
  world.agent(withMemory('last_n = 1\npath = "link.md"'));
  assert.equal((await world.axe(["gc", "a"])).code, 0);
  assert.deepEqual(bytesOf(world, "notes/real.md"), Buffer.concat([top, kept]));
  assert.deepEqual(bytesOf(world, "notes/real.md.archive"), Buffer.concat([Buffer.from("earlier\n\n"), old]));
  assert.ok(fs.lstatSync(world.path("work/link.md")).isSymbolicLink());
});

scenario("what another gc, a run and an editor do during the analysis is kept", async (world) => {
  world.write(MEMORY, entries(1, 5));
  world.agent(withMemory("last_n = 2"));
  world.script = async (_, index) => {
    if (index === 0) {
      await world.axe(["gc", "a"]);
      world.write(MEMORY, `a new note\n${world.read(MEMORY)}${entries(6, 8)}`);
    }
    return { text: "ok" };
  };
  assert.equal((await world.axe(["gc", "a"])).code, 0);
  assert.deepEqual([world.read(MEMORY), world.read(ARCHIVE)], [`a new note\n${entries(4, 8)}`, entries(1, 3)]);
});

scenario("a memory too long for a model is analysed in part and trimmed in full", async (world) => {
  world.write(MEMORY, entries(1, 20_000));
  world.agent(withMemory("last_n = 2"));
  assert.match((await world.axe(["gc", "a"])).stderr, /newest \d{4} of 20000 entries/);
  assert.ok(userOf(world.last).length <= 256 * 1024 && userOf(world.last).endsWith("result-20000"));
  assert.ok(world.read(MEMORY) === entries(19_999, 20_000) && world.read(ARCHIVE) === entries(1, 19_998));
});

scenario("--all goes on past a failing agent, and exits 1", async (world) => {
  for (const name of ["a", "c"]) {
    world.agent(withMemory("last_n = 1"), { name });
    world.write(`data/axe/memory/${name}.md`, entries(1, 2));
  }
  world.agent("not toml", { name: "b" });
  world.agent("", { name: "forgetful" });
  world.reply(failure(500, "outage"), { text: "ok" });
  const { code, stdout, stderr } = await world.axe(["gc", "--all"]);
  assert.deepEqual([code, stdout.match(/^=== .*/gm)], [1, ["=== a ===", "=== c ==="]]);
  assert.match(stderr, /gc of a failed.*outage.*gc of b failed.*b\.toml/s);
  assert.deepEqual([world.read(MEMORY), world.read("data/axe/memory/c.md")], [entries(1, 2), entries(2, 2)]);
});

scenario("gc calls no model when there is nothing to analyse", async (world) => {
  world.agent(withMemory());
  world.agent("", { name: "off" });
  assert.match((await world.axe(["gc", "a"])).stdout, /^No entries/);
  assert.match((await world.axe(["gc", "off"])).stderr, /off has no memory/);
  const misuses = await Promise.all([[], ["a", "--all"], ["absent"]].map((words) => world.axe(["gc", ...words])));
  assert.deepEqual([misuses.map(({ code }) => code), world.requests.length], [[1, 1, 2], 0]);
});
