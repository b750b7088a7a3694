import assert from "node:assert/strict";
import { failure } from "../support/mock-provider.js";
import { eventually, needs, onPath, scenario } from "../support/world.js";
import { answerTo, asLines, echoing, parseLines, range } from "./support.js";

const HAS_SCRIPT = needs("script from util-linux", process.platform === "linux" && onPath("script"));

function atTerminal(world, line) {
  return world.sh(`script -qec '${line}' /dev/null`, { stdin: null, env: { TERM: "xterm", SHELL: "/bin/sh" } });
}

scenario("a bar shows how far a file or a pipe has come, and leaves the totals", HAS_SCRIPT, async (world) => {
  world.agent();
  // Longer than one read, so that a pipe's end is found only by reading ahead.
  world.write("work/in.txt", asLines(range(10).map((n) => String(n).repeat(20_000))));
  for (const line of ["axe map a -j1 < in.txt > out", "cat in.txt | axe map a -j1 > out"]) {
    const running = atTerminal(world, line);
    const first = world.requests.length;
    world.script = async (request, n) => {
      const halfway = /█{10}░{10} 5\/~10 · 1 failed · 60 tokens · \d+ s left/;
      if (n - first === 5) await eventually(() => halfway.test(running.output.stdout));
      return n === first ? failure(500) : answerTo(request);
    };
    assert.match((await running).stdout, /10 done · 1 failed · 135 tokens · \d+ s.*\r\n.*1 of 10 items failed/);
    assert.equal(parseLines(world.read("work/out")).length, 10);
  }
});

scenario("a terminal is not taken for the input", HAS_SCRIPT, async (world) => {
  echoing(world);
  const { code, stdout } = await atTerminal(world, "axe map a");
  assert.deepEqual([code, /reads its items from stdin/.test(stdout)], [1, true]);
});
