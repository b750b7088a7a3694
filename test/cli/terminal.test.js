import assert from "node:assert/strict";
import { eventually, needs, onPath, scenario } from "../support/world.js";

const HAS_SCRIPT = needs("script from util-linux", process.platform === "linux" && onPath("script"));

function atTerminal(world, line, env = {}) {
  return world.sh(`script -qec '${line}' /dev/null`, { stdin: null, env: { TERM: "xterm", SHELL: "/bin/sh", ...env } });
}

scenario("at a terminal the answer streams, is made harmless and ends its line", HAS_SCRIPT, async (world) => {
  world.agent();
  world.reply({ text: "\x1b]0;title\x07safe\x9b" });
  const { code, stdout } = await atTerminal(world, "axe run a 2>/dev/null");
  assert.deepEqual([code, stdout, world.last.body.stream], [0, "␛]0;title␇safe\ufffd\r\n", true]);
});

scenario("a status line shows while the model works, and is wiped before the answer", HAS_SCRIPT, async (world) => {
  world.agent();
  for (const [env, isColored] of [
    [{}, true],
    [{ NO_COLOR: "1" }, false],
  ]) {
    const running = atTerminal(world, "axe run a", env);
    world.script = () => eventually(() => /a is thinking · \d/.test(running.output.stdout) && { text: "done" });
    const { stdout } = await running;
    assert.ok(stdout.endsWith("\r\x1b[Kdone\r\n"), JSON.stringify(stdout));
    assert.equal(stdout.includes("\x1b[2m"), isColored);
  }
});
