import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { needs, scenario } from "../support/world.js";
import { entries, filesBeside, MEMORY, withMemory } from "./support.js";

const BWRAP = "bwrap --dev-bind / /";
const bubblewrap = needs("bubblewrap", spawnSync("sh", ["-c", `${BWRAP} true`]).status === 0);

/** Leaves less room in a 4 KiB page than an entry takes, so the write stops in its middle. */
const ALMOST_A_PAGE = `${entries(1, 40).padEnd(4079, "x")}\n`;

scenario("a full disk costs neither the answer nor an entry", bubblewrap, async (world) => {
  world.agent(withMemory('last_n = 2\npath = "disk/a.md"'));
  world.write("work/before.md", ALMOST_A_PAGE);
  // With one page free, gc writes the archive and then finds no room for the new memory.
  world.write(
    "work/steps",
    `cp before.md disk/a.md; head -c 4096 /dev/zero > disk/filler
    axe run a; echo " $?"; axe gc a; echo $?; rm disk/filler; axe gc a; echo $?
    cmp before.md disk/a.md && ls -A disk`,
  );
  const { stdout, stderr } = await world.sh(`mkdir disk; ${BWRAP} --size 8192 --tmpfs "$PWD/disk" sh steps`);
  assert.equal(stdout, "ok 0\nok\n\n1\nok\n\n1\na.md\n");
  assert.match(stderr, /^axe: warning: .*not added.*disk is full.*\n(axe: nothing was moved.*disk is full.*\n){2}$/);
});

scenario("a read-only disk is still read", bubblewrap, async (world) => {
  world.agent(withMemory("last_n = 2"));
  world.write(MEMORY, entries(1, 4));
  const readOnly = `${BWRAP} --ro-bind "$XDG_DATA_HOME" "$XDG_DATA_HOME"`;
  const run = await world.sh(`${readOnly} axe run a`);
  assert.deepEqual([run.code, run.stdout, world.last.raw.includes("task-4")], [0, "ok", true]);
  assert.match(run.stderr, /not added.*the disk is read-only/);
  const gc = await world.sh(`${readOnly} axe gc a`);
  assert.deepEqual([gc.code, world.read(MEMORY)], [1, entries(1, 4)]);
  assert.match(gc.stderr, /the disk is read-only/);

  const file = world.path(MEMORY);
  assert.equal((await world.sh(`${readOnly} --bind ${file} ${file} axe run a -p mounted-alone`)).stderr, "");
  assert.match(world.read(MEMORY), /task-4.*mounted-alone/s);
});

scenario("a limit on file size tears nothing", async (world) => {
  world.agent(withMemory());
  world.write(MEMORY, ALMOST_A_PAGE);
  const { code, stdout, stderr } = await world.sh("ulimit -f 4; axe run a");
  assert.deepEqual([code, stdout, world.read(MEMORY), filesBeside(world)], [0, "ok", ALMOST_A_PAGE, ["a.md"]]);
  assert.match(stderr, /limit on file size/);
});
