import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { needs, scenario } from "../support/world.js";
import {
  asked,
  asLines,
  byIndex,
  echoing,
  indexesOf,
  items,
  map,
  OUTPUT,
  parseLines,
  range,
  stored,
  TO_FILE,
} from "./support.js";

const BWRAP = "bwrap --dev-bind / /";
const bubblewrap = needs("bubblewrap", spawnSync("sh", ["-c", `${BWRAP} true`]).status === 0);
const INPUT = asLines(items(100));

/** The file and stdout together hold every answer that was paid for, and resume as one. */
async function assertNothingLost(world, { code, stdout }) {
  const kept = [...stored(world), ...parseLines(stdout)];
  assert.deepEqual([code, indexesOf(byIndex(kept))], [1, range(world.requests.length)]);
  assert.ok(stdout !== "" && kept.length < 40, `${kept.length} items were run`);
  world.write(OUTPUT, world.read(OUTPUT) + stdout);
  assert.equal((await map(world, TO_FILE, INPUT)).stderr, "");
  assert.deepEqual([asked(world).sort(), stored(world).length], [items(100).sort(), 100]);
}

scenario("a full disk stops the batch, and tears and loses nothing", bubblewrap, async (world) => {
  echoing(world);
  const steps = "axe map a -o disk/out.jsonl; code=$?; cp disk/out.jsonl .; exit $code";
  const full = await world.sh(`mkdir disk; ${BWRAP} --size 4096 --tmpfs "$PWD/disk" sh -c '${steps}'`, {
    stdin: INPUT,
  });
  assert.match(full.stderr, /^axe: cannot write to disk\/out\.jsonl: the disk is full.*on stdout\.\n$/);
  await assertNothingLost(world, full);
});

scenario("so does a limit on file size", async (world) => {
  echoing(world);
  const full = await world.sh("ulimit -f 4; axe map a -o out.jsonl", { stdin: INPUT });
  assert.match(full.stderr, /limit on file size/);
  await assertNothingLost(world, full);
});

scenario("a read-only disk is refused before anything is asked", bubblewrap, async (world) => {
  echoing(world);
  const { code, stderr } = await world.sh(`${BWRAP} --ro-bind "$PWD" "$PWD" axe map a -o out.jsonl`, { stdin: INPUT });
  assert.deepEqual([code, world.requests.length], [1, 0]);
  assert.match(stderr, /cannot write to out\.jsonl: the disk is read-only/);
});
