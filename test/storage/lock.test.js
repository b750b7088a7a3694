import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { createNodeHost } from "../../src/host/node/index.ts";
import { acquireLock } from "../../src/storage/lock.ts";
import { eventually, ROOT, scenario } from "../support/world.js";

const host = createNodeHost();
const elsewhere = { ...host, hostname: () => "another-machine" };
const signal = new AbortController().signal;
const HOLDER = [process.execPath, "--import=tsx", "test/storage/lock-holder.js"];
const onLinux = { skip: process.platform !== "linux" && "only Linux can look a process up" };

const lockOf = (world) => world.path("work/x.lock");
const claimOf = (world) => path.join(lockOf(world), fs.readdirSync(lockOf(world))[0]);
const age = (file) => fs.utimesSync(file, new Date(0), new Date(0));

async function isFree(world, from = host) {
  const release = await acquireLock(from, lockOf(world), { signal, wait: false });
  release?.();
  return release !== undefined;
}

scenario("holders in one process take turns, and leave nothing", async (world) => {
  const steps = [];
  async function work() {
    const release = await acquireLock(host, lockOf(world), { signal });
    steps.push("in");
    assert.equal(await isFree(world), false);
    await new Promise((resolve) => setTimeout(resolve, 2));
    steps.push("out");
    release();
  }
  await Promise.all(Array.from({ length: 10 }, work));
  assert.deepEqual([steps.join(""), fs.readdirSync(world.cwd)], ["inout".repeat(10), []]);
});

scenario("processes that count under the lock miss no step", async (world) => {
  const counter = world.write("work/counter", "0");
  const count = () => world.spawn([...HOLDER, lockOf(world), counter, "500"], { cwd: ROOT });
  for (const { stderr } of await Promise.all(Array.from({ length: 4 }, count))) assert.equal(stderr, "");
  assert.deepEqual([world.read("work/counter"), fs.readdirSync(world.cwd)], ["2000", ["counter"]]);
});

scenario("on Windows, a folder that is busy at either listing is tried again", async (world) => {
  const isBusy = [true, false, true];
  const list = (folder) => {
    if (isBusy.shift()) throw Object.assign(new Error("sharing violation"), { code: "EBUSY" });
    return host.fs.list(folder);
  };
  assert.equal(await isFree(world, { ...host, platform: "win32", fs: { ...host.fs, list } }), true);
  assert.deepEqual([isBusy, fs.readdirSync(world.cwd)], [[], []]);
});

scenario("a killed holder's lock is free at once", async (world) => {
  const holder = world.spawn([...HOLDER, lockOf(world)], { cwd: ROOT });
  await eventually(() => holder.output.stdout);
  assert.equal(await isFree(world), false);
  holder.child.kill("SIGKILL");
  await holder;
  assert.deepEqual([await isFree(world), fs.readdirSync(world.cwd)], [true, []]);
});

scenario("a suspended holder keeps its lock, and an unreaped one loses it", onLinux, async (world) => {
  const parent = world.spawn(["sh", "-c", '"$@" & exec sleep 600', "sh", ...HOLDER, lockOf(world)], { cwd: ROOT });
  const pid = Number(await eventually(() => parent.output.stdout));
  const reaches = (state) => eventually(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8").includes(`) ${state} `));
  process.kill(pid, "SIGSTOP");
  await reaches("T");
  age(claimOf(world));
  assert.equal(await isFree(world), false);
  process.kill(pid, "SIGKILL");
  await reaches("Z");
  assert.equal(await isFree(world), true);
});

scenario("a pid that another process now has holds nothing", onLinux, async (world) => {
  world.defer(await acquireLock(host, lockOf(world), { signal }));
  const claim = claimOf(world);
  fs.renameSync(claim, path.join(lockOf(world), path.basename(claim).replace(/\.\d+\./, ".1.")));
  assert.equal(await isFree(world), true);
});

scenario("another machine's lock holds while it beats, whatever its pid and our clock say", async (world, t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const release = await acquireLock(elsewhere, lockOf(world), { signal });
  const doubter = { ...host, now: () => Date.now() + 3_600_000, processes: { isAlive: () => false } };
  for (let beat = 0; beat < 3; beat++) {
    age(claimOf(world));
    t.mock.timers.tick(2000);
    assert.equal(await isFree(world, doubter), false);
  }
  age(claimOf(world));
  world.defer(await acquireLock(host, lockOf(world), { signal, wait: false }));

  // The former holder wakes up, and neither its beat nor its release touches the new one.
  t.mock.timers.tick(2000);
  assert.equal(fs.readdirSync(lockOf(world)).length, 1);
  release();
  assert.equal(await isFree(world), false);
});

scenario("waiting ends with the signal's reason", async (world) => {
  const release = await acquireLock(host, lockOf(world), { signal });
  const controller = new AbortController();
  const waiting = acquireLock(host, lockOf(world), { signal: controller.signal });
  controller.abort(new Error("enough"));
  await assert.rejects(waiting, /enough/);
  release();
  assert.deepEqual(fs.readdirSync(world.cwd), []);
});

scenario("a stray file holds nothing, and something else in the lock's place is an error", async (world) => {
  world.write("work/x.lock/.DS_Store", "");
  assert.equal(await isFree(world), true);
  fs.symlinkSync("nowhere", world.path("work/link"));
  await assert.rejects(acquireLock(host, world.path("work/link"), { signal }), /work\/link, which a file has/);
  await assert.rejects(acquireLock(host, world.write("work/file", "mine"), { signal }), /work\/file, which a file has/);
  assert.equal(world.read("work/file"), "mine");
});
