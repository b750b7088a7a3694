import assert from "node:assert/strict";
import { AXE, needs, scenario } from "../support/world.js";
import { BUBBLEWRAP, command, runTurns, shellAgent } from "./support.js";

const LINUX = needs("Linux", process.platform === "linux");

function withoutBubblewrap(world) {
  world.env.PATH = world.path("bin");
}

function withFailingBubblewrap(world, complaint) {
  withoutBubblewrap(world);
  world.write("bin/bwrap", `#!/bin/sh\necho '${complaint}' >&2; exit 1\n`, 0o755);
}

scenario("auto without a sandbox warns once for the whole tree, and runs", LINUX, async (world) => {
  withoutBubblewrap(world);
  shellAgent(world, { sandbox: "auto", top: 'sub_agents = ["b"]' });
  world.agent('tools = ["run_command"]', { name: "b" });
  const { results, stderr } = await runTurns(world, [[command("echo 1"), ["call_agent", { agent: "b", task: "t" }]]]);
  assert.deepEqual(results, ["1\n", "done"]);
  assert.match(
    stderr,
    /^[^\n]*without a sandbox, because bwrap is not on the PATH. Install the package bubblewrap[^\n]*\n$/,
  );
});

scenario("off without a sandbox says nothing", async (world) => {
  withoutBubblewrap(world);
  shellAgent(world, { sandbox: "off" });
  const { results, stderr } = await runTurns(world, [[command("echo 1")]]);
  assert.deepEqual([results, stderr], [["1\n"], ""]);
});

scenario("auto with a sandbox uses it, and says nothing", BUBBLEWRAP, async (world) => {
  shellAgent(world, { sandbox: "auto" });
  const { stderr } = await runTurns(world, [[command("touch in ../out")]]);
  assert.deepEqual([world.exists("work/in"), world.exists("out"), stderr], [true, false, ""]);
});

for (const [settings, message] of [
  [{ sandbox: "required" }, /a\.toml: shell.sandbox = "required" needs a sandbox, but bwrap is not on the PATH/],
  [{ sandbox: "auto", shell: "network = false" }, /a\.toml: shell.network = false needs a sandbox, but bwrap is not/],
  [{ sandbox: "off", shell: "network = false" }, /a\.toml: shell.network = false needs the sandbox, but .* "off"/],
]) {
  scenario(
    `${Object.values(settings).join(", ")} without a sandbox exits 2 before any request`,
    LINUX,
    async (world) => {
      withoutBubblewrap(world);
      shellAgent(world, settings);
      const [run, check] = [await world.run(), await world.axe(["agents", "check", "a"])];
      assert.deepEqual([run.code, check.code, world.requests.length], [2, 2, 0]);
      assert.match(run.stderr, message);
      assert.match(check.stdout, message);
    },
  );
}

scenario("a bubblewrap that AppArmor stops is quoted, with the fix", LINUX, async (world) => {
  withFailingBubblewrap(world, "bwrap: setting up uid map: Permission denied");
  shellAgent(world);
  const { code, stderr } = await world.run();
  assert.equal(code, 2);
  assert.match(
    stderr,
    /cannot start \(bwrap: setting up uid map: Permission denied\).*AppArmor.*bwrap-userns-restrict/,
  );
});

scenario("the real bubblewrap, where namespaces are forbidden, is quoted, with the fix", BUBBLEWRAP, async (world) => {
  shellAgent(world);
  const container = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns", "--uid", "1000"];
  const { code, stderr } = await world.spawn([...container, ...AXE, "run", "a"]);
  assert.equal(code, 2);
  assert.match(stderr, /bwrap cannot start \(bwrap: .*namespace.*\)\. It needs user namespaces/);
});

scenario("a bwrap in the workdir is never run, even first on the PATH", BUBBLEWRAP, async (world) => {
  world.write("work/node_modules/.bin/bwrap", `#!/bin/sh\ntouch ${world.path("ran")}\n`, 0o755);
  world.env.PATH = `${world.cwd}/node_modules/.bin:node_modules/.bin:${world.env.PATH}`;
  shellAgent(world);
  const { results } = await runTurns(world, [[command("echo 1")]]);
  assert.deepEqual([results, world.exists("ran")], [["1\n"], false]);
});

scenario("a dry run, and an agent without run_command, try no sandbox", LINUX, async (world) => {
  withoutBubblewrap(world);
  world.write("bin/bwrap", `#!/bin/sh\n: > ${world.path("ran")}\n`, 0o755);
  shellAgent(world);
  assert.equal((await world.run(["--dry-run"])).code, 0);
  world.agent('tools = ["read_file"]\n[shell]\nsandbox = "required"');
  assert.deepEqual([(await world.run()).code, world.exists("ran")], [0, false]);
});

scenario("agents check reports what would surprise in [shell]", BUBBLEWRAP, async (world) => {
  const check = () => world.axe(["agents", "check", "a"]);
  shellAgent(world);
  assert.equal((await check()).stdout, "a: ok\n");

  shellAgent(world, { shell: 'env = ["UNSET", "PAIR=value"]\nwrite = ["../missing"]' });
  const { code, stdout } = await check();
  assert.equal(code, 0);
  assert.match(
    stdout,
    /^a: warning: .*UNSET.*\na: warning: .*names only.*PAIR,.*\na: warning: .*missing is ignored.*\n$/,
  );

  shellAgent(world, { shell: 'write = ["$UNSET/x"]' });
  assert.match((await check()).stdout, /^a: error: shell.write in .*a\.toml uses the environment variable UNSET/);

  withoutBubblewrap(world);
  shellAgent(world, { sandbox: "auto" });
  assert.match((await check()).stdout, /^a: warning: commands run without a sandbox/);
});
