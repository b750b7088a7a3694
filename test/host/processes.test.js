import assert from "node:assert/strict";
import os from "node:os";
import { contract } from "./support/contract.js";

contract("a child gets exactly its arguments, folder and environment", async ({ world, call }) => {
  world.write("tools/show", '#!/bin/sh\nprintf "%s|" "$@" "$PWD" "$ONLY" "$HOME"; echo oops >&2; exit 7\n', 0o755);
  const found = await call(async ({ host, readText }, folder) => {
    const env = { PATH: folder, ONLY: "é", HOME: undefined };
    const child = await host.processes.spawn({ program: "show", args: ["a b", "", "$X"], cwd: folder, env });
    return [await child.exited, await readText(child.stdout), await readText(child.stderr)];
  }, world.path("tools"));
  assert.deepEqual(found, [{ code: 7 }, `a b||$X|${world.path("tools")}|é||`, "oops\n"]);
});

contract("a child that cannot start says why", async ({ world, call }) => {
  world.write("work/plain", "");
  const codes = await call(({ host, failureOf }) => {
    const spawn = (change) => host.processes.spawn({ program: "sh", args: [], cwd: ".", env: host.env, ...change });
    const changes = [{ program: "no-such-program" }, { program: "./plain" }, { cwd: "none" }];
    return Promise.all(changes.map((change) => failureOf(() => spawn(change))));
  });
  assert.deepEqual(codes, ["ENOENT", "EACCES", "ENOENT"]);
});

contract("input reaches a child in order, and fails once it is gone", async ({ call }) => {
  const found = await call(async ({ sh, readText, failureOf }) => {
    const [cat, idle, gone] = [await sh("cat", { input: true }), await sh("cat"), await sh(":", { input: true })];
    for (const data of ["a".repeat(1e6), Uint8Array.of(98), "c"]) cat.write(data);
    cat.closeInput();
    await gone.exited;
    const echoed = (await readText(cat.stdout)) === `${"a".repeat(1e6)}bc`;
    return [echoed, await readText(idle.stdout), (await failureOf(() => gone.write("x"))) !== "no failure"];
  });
  assert.deepEqual(found, [true, "", true]);
});

contract("kill reaches the whole group, also after its leader has exited", async ({ call }) => {
  const found = await call(async ({ host, sh, readText }) => {
    const [parent, plain] = [await sh("sleep 600 & echo started"), await sh("exec sleep 600")];
    const alive = [await parent.exited, host.processes.isAlive(plain.pid), host.processes.isAlive(parent.pid)];
    parent.kill("SIGKILL");
    plain.kill("SIGTERM");
    // The pipe ends only when the `sleep` that holds it does.
    return [...alive, await readText(parent.stdout), await plain.exited];
  });
  assert.deepEqual(found, [{ code: 0 }, true, false, "started\n", { code: 143 }]);
});

contract("a child starts with the default SIGPIPE", async ({ call }) => {
  assert.deepEqual(await call(async ({ sh }) => (await sh("kill -PIPE $$")).exited), { code: 141 });
});

contract("the host describes its process", async ({ world, start }) => {
  const describe = ({ host }) => [
    host.platform,
    host.pid,
    host.cwd(),
    host.homeDir(),
    host.tempDir(),
    host.hostname(),
    host.now(),
  ];
  const before = Date.now();
  const run = start(describe, null, { env: { TMPDIR: "/some/where/" } });
  const { json } = await run;
  const now = json.pop();
  assert.deepEqual(json, [process.platform, run.child.pid, world.cwd, world.env.HOME, "/some/where", os.hostname()]);
  assert.ok(before <= now && now <= Date.now());
});
