import assert from "node:assert/strict";
import fs from "node:fs";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { userOf } from "../support/mock-provider.js";
import { ROOT, scenario } from "../support/world.js";

scenario("a flag is read in each spelling, before or after the agent and the command", async (world) => {
  world.agent();
  const spellings = [
    ["run", "a", "--prompt", "-x=1"],
    ["run", "--prompt=-x=1", "a"],
    ["-p", "-x=1", "run", "a"],
    ["run", "-p-x=1", "--", "a"],
    ["run", "a", "-p", "lost", "-p", "-x=1", "--stream=false"],
  ];
  for (const args of spellings) {
    assertAnswer(await world.axe(args), "ok");
    assert.equal(userOf(world.last), "-x=1");
  }
});

scenario("bad usage exits 1, says what was meant, and contacts nobody", async (world) => {
  world.agent();
  const mistakes = [
    [["rnu", "a"], /unknown command "rnu".*"run"/],
    [["agents", "lst"], /"agents list"/],
    [["run"], /missing <agent>/],
    [["run", "a", "hello"], /unexpected argument "hello".*-p/],
    [["run", "a", "--jsno"], /unknown flag --jsno.*--json/],
    [["run", "a", "--timeout"], /--timeout needs a value/],
    [["run", "a", "--timeout", "1.5"], /whole number.*"1.5"/],
    [["run", "a", "--max-cost", "$1"], /a number, such as 0.25/],
    [["run", "a", "--stream=maybe"], /true or false/],
    [["run", "a", "--stdin", "--no-stdin"], /contradict/],
  ];
  for (const [args, message] of mistakes) assertFailure(await world.axe(args), 1, message);
  assert.equal(world.requests.length, 0);
});

scenario("the version is the package's", async (world) => {
  const { version } = JSON.parse(fs.readFileSync(`${ROOT}/package.json`, "utf8"));
  for (const args of [["version"], ["--version"]]) assertAnswer(await world.axe(args), `axe version ${version}\n`);
});

scenario("help is reached in three ways, and has examples", async (world) => {
  const { stdout } = await world.axe(["help", "run"]);
  assert.match(stdout, /Usage: axe run <agent>[\s\S]*--dry-run[\s\S]*Examples:\n {2}git diff \| axe run/);
  assertAnswer(await world.axe(["run", "-h"]), stdout);
  assertAnswer(await world.axe(["run", "a", "--help"]), stdout);
  assert.match((await world.axe([])).stdout, /Commands:\n {2}run <agent>/);
});

scenario("the message is the prompt, else stdin, else the default", async (world) => {
  world.agent();
  const cases = [
    [["-p", "prompt"], "piped", "prompt"],
    [["-p", " \n"], "piped\n", "piped\n"],
    [[], " \n", "Execute the task described in your instructions."],
    [["-p", "prompt", "--stdin"], "piped", "prompt\n\npiped"],
    [[], Buffer.from([0x61, 0xff, 0x62]), "a\ufffdb"],
    // Null leaves the pipe open: these must not wait for it.
    [["-p", "prompt"], null, "prompt"],
    [["--no-stdin"], null, "Execute the task described in your instructions."],
  ];
  for (const [flags, stdin, message] of cases) {
    assertAnswer(await world.run(flags, { stdin }), "ok");
    assert.equal(userOf(world.last), message);
  }
});
