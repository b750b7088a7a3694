import assert from "node:assert/strict";
import fs from "node:fs";
import { describe } from "node:test";
import { CANARY, eventually, scenario } from "../support/world.js";
import { BUBBLEWRAP, command, runCommands, runTurns, shellAgent, sleeper } from "./support.js";

for (const [sandbox, options] of [
  ["off", {}],
  ["required", BUBBLEWRAP],
]) {
  describe(`run_command with sandbox = ${sandbox}`, () => {
    const shellScenario = (name, body) =>
      scenario(name, options, (world) => {
        shellAgent(world, { sandbox });
        return body(world);
      });

    shellScenario("gives both streams in order, also when they are opened by name", async (world) => {
      const results = await runCommands(
        world,
        "echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; printf 5",
      );
      assert.deepEqual(results, ["1\n2\n3\n4\n5"]);
    });

    shellScenario("a command that starts with a dash is no option of the shell", async (world) => {
      const [result] = await runCommands(world, "-x 2>/dev/null; echo $?");
      assert.equal(result, "127\n");
    });

    shellScenario("runs as sh -c would, in the workdir and with no stdin", async (world) => {
      const results = await runCommands(
        world,
        "pwd",
        "cat; echo $# $0",
        `echo "it's" '$HOME' 世界 # }`,
        "cat <<X\na\nX",
        "jobs; wait",
      );
      assert.deepEqual(results, [`${world.cwd}\n`, "0 sh\n", "it's $HOME 世界\n", "a\n", "[no output]"]);
    });

    shellScenario("reports a failure with its exit code", async (world) => {
      const lines = ["echo oops >&2; exit 7", "exit 255", "no-such-program", "echo '", "echo last; kill -9 $$"];
      const { results, json } = await runTurns(world, [lines.map(command)], ["--json"]);
      assert.deepEqual(results.slice(0, 2), ["exit code 7\noops\n", "exit code 255"]);
      assert.match(results[2], /^exit code 127\n.*no-such-program.*not found/);
      assert.match(results[3], /^exit code 2\n/);
      assert.equal(results[4], "exit code 137\nlast\n");
      assert.deepEqual(
        json.tool_call_details.map((call) => call.is_error),
        lines.map(() => true),
      );
    });

    shellScenario("leaves signals as they usually are", async (world) => {
      const results = await runCommands(
        world,
        "kill -INT $$; echo ignored",
        "yes | head -n 1",
        "trap 'kill 0' EXIT; sleep 50 & echo kept",
      );
      assert.deepEqual(results, ["exit code 130", "y\n", "exit code 143\nkept\n"]);
    });

    shellScenario("returns when the shell exits, and ends a background child that holds the pipe", async (world) => {
      const child = sleeper();
      world.write("work/go", "");
      const started = `rm go; ${child.line} & until [ -e go ]; do sleep 0.02; done; echo started`;
      world.reply({ calls: [command(started)] }, () => {});
      world.run();
      await eventually(child.isRunning);
      world.write("work/go", "");
      await eventually(() => world.requests.length === 2);
      assert.equal(world.last.body.messages.at(-1).content, "started\n");
      await eventually(() => !child.isRunning());
    });

    shellScenario("keeps the head and tail of a flood within 100 KB", async (world) => {
      const [lines, bytes, whole] = await runCommands(
        world,
        "echo FIRST; yes 世界 | head -n 3000000; echo LAST",
        "head -c 300000 /dev/zero | LC_ALL=C tr '\\0' '\\377'",
        "yes | head -c 99000",
      );
      assert.match(lines, /^FIRST\n[世界\n]+\[truncated: the output had 21000011 bytes[^\n]+\n[世界\n]+LAST\n$/);
      assert.match(bytes, /^\uFFFD+\n\[truncated: the output had 300000 bytes[^\n]+\n\uFFFD+$/);
      for (const text of [lines, bytes])
        assert.ok(Buffer.byteLength(text) > 80_000 && Buffer.byteLength(text) <= 100_000);
      assert.equal(whole, "y\n".repeat(49_500));
    });

    shellScenario("stops one command at shell.timeout, and the run goes on", async (world) => {
      shellAgent(world, { sandbox, shell: "timeout = 3" });
      const child = sleeper();
      const results = await runCommands(world, `trap '' TERM; echo before; ${child.line}`, "echo next");
      assert.deepEqual(results, [
        "exit code 137: the command was stopped, because it timed out after 3 s (shell.timeout)\nbefore\n",
        "next\n",
      ]);
      await eventually(() => !child.isRunning());
    });

    shellScenario("ends a hanging command at the run's deadline", async (world) => {
      const child = sleeper();
      world.reply({ calls: [command(`touch ran; ${child.line}`)] });
      const { code, stderr } = await world.run(["--timeout", "4"]);
      assert.deepEqual([code, world.exists("work/ran")], [3, true]);
      assert.match(stderr, /timed out after 4 s/);
      await eventually(() => !child.isRunning());
    });

    for (const [signal, code] of [
      ["SIGINT", 130],
      ["SIGTERM", 143],
      ["SIGKILL", 137],
    ]) {
      shellScenario(`leaves no command running after ${signal}`, async (world) => {
        const child = sleeper();
        fs.mkdirSync(world.path("tmp"));
        world.reply({ calls: [command(`trap '' INT TERM HUP; ${child.line} & wait`)] });
        const run = world.run([], { env: { TMPDIR: world.path("tmp") } });
        await eventually(child.isRunning);
        run.child.kill(signal);
        assert.deepEqual([(await run).code, run.output.stderr], [code, ""]);
        await eventually(() => !child.isRunning());
        assert.deepEqual(fs.readdirSync(world.cwd), []);
        if (signal !== "SIGKILL") assert.deepEqual(fs.readdirSync(world.path("tmp")), []);
      });
    }

    shellScenario("passes on only the allowed variables", async (world) => {
      shellAgent(world, { sandbox, shell: 'env = ["WANTED", "UNSET"]' });
      Object.assign(world.env, { WANTED: "yes", LC_TIME: "C", TZ: "UTC", GITHUB_TOKEN: CANARY, SSH_AUTH_SOCK: "x" });
      // Into a file, because a result is masked.
      await runCommands(world, "env > env");
      const names = world
        .read("work/env")
        .match(/^\w+/gm)
        .filter((name) => !["PWD", "OLDPWD", "SHLVL", "_"].includes(name));
      const ofSandbox = sandbox === "off" ? [] : ["TMPDIR", "XDG_CACHE_HOME", "npm_config_cache"];
      assert.deepEqual(names.sort(), ["HOME", "LANG", "LC_TIME", "PATH", "TZ", "WANTED", ...ofSandbox].sort());
      assert.ok(!world.read("work/env").includes(CANARY));
    });

    shellScenario("masks a token that shell.env let in, even where the output is cut", async (world) => {
      shellAgent(world, { sandbox, shell: 'env = ["MY_TOKEN"]' });
      world.env.MY_TOKEN = `${CANARY}QQQQQQQQQQQQ`;
      const [plain, flood] = await runCommands(world, "echo $MY_TOKEN", "yes $MY_TOKEN | head -n 100000");
      assert.equal(plain, "[redacted]\n");
      assert.match(flood, /\[truncated/);
      assert.doesNotMatch(flood, /Q|sk-/);
    });

    shellScenario("runs a skill's script by its path and by AXE_SKILL_DIR", async (world) => {
      world.write("config/axe/skills/s/SKILL.md", "Use the script.");
      const script = world.write("config/axe/skills/s/hi.sh", '#!/bin/sh\necho "hi $1"\n', 0o755);
      shellAgent(world, { sandbox, top: 'skill = "s"' });
      assert.deepEqual(await runCommands(world, `${script} a`, '"$AXE_SKILL_DIR/hi.sh" b'), ["hi a\n", "hi b\n"]);
    });

    shellScenario("runs a turn's commands together, and its file calls between them in order", async (world) => {
      const meet = (mine, other) =>
        command(`touch ${mine}; until [ -e ${other} ]; do sleep 0.02; done; echo ${mine} >> f`);
      const turn = [
        meet("a", "b"),
        meet("b", "a"),
        ["edit_file", { path: "f", old_string: "a", new_string: "c" }],
        command("sort f"),
      ];
      assert.equal((await runTurns(world, [turn])).results[3], "b\nc\n");
    });

    shellScenario("refuses a command that cannot be passed to a shell", async (world) => {
      const calls = [["run_command", {}], command(""), command("echo \0"), command(`: ${"x".repeat(3_000_000)}`)];
      assert.deepEqual(await world.useTools(...calls), [
        'the parameter "command" is required',
        'the parameter "command" must not be empty',
        "a command cannot hold a NUL character",
        "the command is too long for this system. Put long text in a file, in parts",
      ]);
    });
  });
}

scenario("an endless flood is stopped, and the run goes on", async (world) => {
  shellAgent(world, { sandbox: "off" });
  const [flood, next] = await runCommands(world, "yes", "echo next");
  assert.match(flood, /^exit code 137: the command was stopped, because it printed more than 1 GiB\ny\n/);
  assert.equal(next, "next\n");
});

scenario("a workdir that has gone is an error result", async (world) => {
  shellAgent(world, { sandbox: "off", top: `workdir = "${world.path("gone")}"` });
  fs.mkdirSync(world.path("gone"));
  const [, result] = await runCommands(world, 'rmdir "$PWD"', "pwd");
  assert.equal(result, "cannot start sh in the working directory: no such file or folder");
});
