import assert from "node:assert/strict";
import { assertFailure } from "../support/assertions.js";
import { HANG } from "../support/mock-provider.js";
import { eventually, needs, scenario } from "../support/world.js";

const LINUX = needs("Linux", process.platform === "linux");

for (const [signal, code] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
  scenario(`${signal} ends a run quietly with ${code}`, async (world) => {
    world.agent("[memory]\nenabled = true");
    world.reply(HANG);
    const running = world.run();
    await eventually(() => world.last);
    running.child.kill(signal);
    const ended = await running;
    assert.deepEqual([ended.code, ended.stdout, ended.stderr], [code, "", ""]);
    assert.ok(!world.exists("data/axe/memory/a.md"));
  });
}

scenario("a reader that leaves early gives a quiet 141", async (world) => {
  world.agent();
  world.reply({ text: "x".repeat(2_000_000) });
  const { stdout, stderr } = await world.sh('axe run a | head -c 1; echo " ${PIPESTATUS[0]}"');
  assert.deepEqual([stdout, stderr], ["x 141\n", ""]);
});

scenario("an answer that cannot be written is an error", LINUX, async (world) => {
  world.agent();
  assertFailure(await world.sh("axe run a > /dev/full"), 1, /cannot write to stdout: the disk is full/);
});

scenario("a silent provider ends at the deadline, which the flag sets over the file", async (world) => {
  world.agent("timeout = 600");
  world.reply(HANG);
  assertFailure(await world.run(["--timeout", "1"]), 3, /timed out after 1 s.*--timeout/);
});
