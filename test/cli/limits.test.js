import assert from "node:assert/strict";
import fs from "node:fs";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { userOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";

const MIB = 1024 * 1024;

/** With 512 MiB of memory and 30 s of processor time, whatever the input's size. */
const capped = (world, line) => world.sh(`ulimit -d 524288 -t 30; ${line}`);

function writeText(world, file, size) {
  // Text at the start, and a hole after it that takes no disk.
  fs.truncateSync(world.write(file, "x".repeat(10_000)), size);
}

scenario("an endless stdin is refused", async (world) => {
  world.agent();
  assertFailure(await capped(world, "yes 2>/dev/null | axe run a"), 1, /stdin .*limit of 64 MiB/);
});

scenario("a TOML file over 1 MiB is refused, and so is an endless one", async (world) => {
  writeText(world, "work/big.toml", 4096 * MIB);
  assertFailure(await capped(world, "axe run big.toml"), 1, /big\.toml is over the limit of 1 MiB/);
  world.agent();
  fs.symlinkSync("/dev/zero", world.path("config/axe/config.toml"));
  assertFailure(await capped(world, "axe run a"), 1, /config\.toml is over the limit of 1 MiB/);
});

scenario("a huge context file and an endless attachment are refused", async (world) => {
  writeText(world, "work/big.txt", 4096 * MIB);
  world.agent('files = ["*.txt"]');
  assertFailure(await capped(world, "axe run a"), 1, /context file big\.txt .*64 MiB/);
  world.agent();
  assertFailure(await capped(world, "axe run a --attach /dev/zero"), 1, /attachment \/dev\/zero .*64 MiB/);
});

scenario("stdin, context files and attachments share one limit", async (world) => {
  writeText(world, "work/context.txt", 30 * MIB);
  writeText(world, "work/attached.log", 30 * MIB);
  world.agent('files = ["*.txt"]');
  const line = `head -c ${4 * MIB + 1} /dev/zero | axe run a --attach attached.log`;
  assertFailure(await capped(world, line), 1, /stdin .*64 MiB/);
  assert.equal(world.requests.length, 0);
});

scenario("input of exactly the limit arrives whole", async (world) => {
  world.agent();
  assertAnswer(await world.run([], { stdin: Buffer.alloc(64 * MIB, "x") }), "ok");
  assert.equal(userOf(world.last).length, 64 * MIB);
});
