import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { eventually, needs, onPath } from "../support/world.js";
import { contract } from "./support/contract.js";

const inShell = (world, line, command) => world.spawn(["sh", "-c", line, "sh", ...command]);

contract("stdin is read from a pipe, a file or nothing, and left alone until then", async ({ world, words, call }) => {
  const text = "é".repeat(300_000);
  world.write("work/input", text);
  const read = ({ terminal, readText }) => readText(terminal.stdin.read());
  assert.equal(await call(read, null, { stdin: text }), text);
  for (const line of ['cat input | "$@"', '"$@" < input']) {
    assert.equal((await inShell(world, line, words(read))).json, text);
  }
  for (const line of ['"$@" < /dev/null', '"$@" <&-']) assert.equal((await inShell(world, line, words(read))).json, "");
  const asks = words(({ terminal }) => terminal.stdin.isTerminal());
  assert.equal((await inShell(world, 'echo left | { "$@"; cat; }', asks)).stdout, "falseleft\n");
});

contract("a folder as stdin is an error, not an empty input", async ({ world, words }) => {
  const read = words(({ terminal, readText, failureOf }) => failureOf(() => readText(terminal.stdin.read())));
  assert.equal((await inShell(world, '"$@" < .', read)).json, "EISDIR");
});

contract("output keeps its order, and a full pipe holds up no timer", async ({ world, words }) => {
  const command = words(async ({ host, terminal: { stdout }, sleep }) => {
    const written = ["a".repeat(1e6), "\ud800", "c"].map(stdout.write);
    await sleep(1);
    host.fs.write("ticked", "");
    await Promise.all(written);
  });
  const { stdout } = await inShell(world, '"$@" | { until [ -e ticked ]; do sleep 0.01; done; cat; }', command);
  assert.ok(stdout === `${"a".repeat(1e6)}\ufffdc`);
});

contract("a closed pipe is EPIPE, every time", async ({ world, words }) => {
  const command = words(async ({ terminal, failureOf }) => {
    for (const text of ["a".repeat(1e6), "b"])
      await terminal.stderr.write(await failureOf(() => terminal.stdout.write(text)));
    terminal.exit(0);
  });
  assert.equal((await inShell(world, '"$@" | head -c 1', command)).stderr, "EPIPEEPIPE");
});

contract("signals go to the handler", async ({ start }) => {
  const listen = async ({ terminal, readText }) => {
    terminal.onSignal((name) => terminal.stderr.write(` ${name}`));
    await terminal.stderr.write("ready");
    await readText(terminal.stdin.read());
  };
  const run = start(listen, null, { stdin: null });
  await eventually(() => run.output.stderr);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    run.child.kill(signal);
    await eventually(() => run.output.stderr.endsWith(signal));
  }
  run.child.stdin.end();
  assert.equal((await run).code, 0);
});

// Node resets every signal as it starts, so it cannot tell.
contract("under nohup a hangup is not heard", { only: "native" }, async ({ world, words }) => {
  const command = words(async ({ terminal, sh }) => {
    const first = new Promise((resolve) => terminal.onSignal(resolve));
    await sh("kill -HUP $PPID; sleep 0.2; kill -TERM $PPID; sleep 600");
    return first;
  });
  assert.equal((await world.spawn(["nohup", ...command])).json, "SIGTERM");
});

/** Starts a reader of a named pipe. It ends once the process that the host points at the pipe is gone. */
function watchLifeline(world) {
  execFileSync("mkfifo", [world.path("work/lifeline")]);
  return world.spawn(["cat", "lifeline"]);
}

contract("exit takes the children along", async ({ world, start }) => {
  const watcher = watchLifeline(world);
  const { code } = await start(async ({ terminal, sh }) => {
    await (await sh("exec > lifeline; sleep 600 &")).exited;
    terminal.exit(9);
  });
  assert.deepEqual([code, (await watcher).code], [9, 0]);
});

contract("a busy or blocked program still dies on Ctrl-C", { only: "native" }, async ({ world, start }) => {
  execFileSync("mkfifo", [world.path("work/silent")]);
  const watcher = watchLifeline(world);
  const stick = async ({ host, terminal, sh }, isBusy) => {
    terminal.onSignal(() => {});
    if (isBusy) await (await sh("exec > lifeline; sleep 600 &")).exited;
    host.fs.write(`stuck-${isBusy}`, "");
    return isBusy ? /(a+)+b/.test("a".repeat(99)) : host.fs.read("silent");
  };
  const interrupt = async (isBusy) => {
    const run = start(stick, isBusy);
    await eventually(() => world.exists(`work/stuck-${isBusy}`));
    run.child.kill("SIGINT");
    return (await run).code;
  };
  assert.deepEqual(await Promise.all([true, false].map(interrupt)), [130, 130]);
  await watcher;
});

const withScript = needs("util-linux's script", process.platform === "linux" && onPath("script"));

contract("a terminal is recognised, measured and lent out", withScript, async ({ world, words }) => {
  const command = words(async ({ host, terminal: { stdin, stdout, stderr, runInteractive } }) => {
    const args = ["-c", "test -t 0 -a -t 1 && exit 5"];
    const { code } = await runInteractive({ program: "sh", args, cwd: host.cwd(), env: host.env });
    return [stdin.isTerminal(), stdout.isTerminal(), stderr.isTerminal(), stdout.columns(), stderr.columns(), code];
  });
  const env = Object.fromEntries(command.map((word, index) => [`WORD${index}`, word]));
  const line = `stty cols 57; ${Object.keys(env)
    .map((name) => `"$${name}"`)
    .join(" ")} 2> /dev/null`;
  const { json } = await world.spawn(["script", "-qec", line, "/dev/null"], { env, stdin: null });
  assert.deepEqual(json, [true, true, false, 57, null, 5]);
});
