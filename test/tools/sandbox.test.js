import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import { CANARY, eventually, needs, onPath, scenario } from "../support/world.js";
import {
  BUBBLEWRAP,
  command,
  git,
  makeRepository,
  runCommands,
  runTurns,
  shellAgent,
  sleeper,
  snapshot,
} from "./support.js";

function sandboxed(name, body, options = BUBBLEWRAP) {
  scenario(name, options, (world) => {
    shellAgent(world);
    return body(world);
  });
}

function assertAllFailed(results) {
  for (const result of results) assert.match(result, /^exit code \d+\n.*(Read-only|busy|cross-device)/is);
}

/** The processes of a pid namespace that have not yet ended. */
function processesIn(namespace) {
  return fs.readdirSync("/proc").filter((pid) => {
    try {
      const isZombie = /\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
      return !isZombie && fs.readlinkSync(`/proc/${pid}/ns/pid`) === namespace;
    } catch {
      return false;
    }
  });
}

function folderInTmp(world) {
  const folder = fs.mkdtempSync("/tmp/axe-test-");
  world.defer(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

sandboxed("a command writes the workdir, shell.write and the artifacts, and nothing else", async (world) => {
  for (const folder of ["outside", "extra", "home/tool"]) world.write(`${folder}/f`, "before");
  fs.symlinkSync(world.path("outside"), world.path("work/link"));
  shellAgent(world, { shell: 'write = ["../extra", "~/tool/f"]', top: '[artifacts]\nenabled = true\ndir = "../out"' });
  const [allowed, ...refused] = await runCommands(
    world,
    'for f in f ../extra/f ~/tool/f "$AXE_ARTIFACT_DIR/f"; do printf after > "$f"; done',
    "echo x > ../outside/f",
    "echo x > link/f",
    "rm ../outside/f",
    "touch ~/tool/new",
    "ln ../outside/f hard",
  );
  assert.equal(allowed, "[no output]");
  for (const folder of ["work", "extra", "home/tool", "out"]) assert.equal(world.read(`${folder}/f`), "after");
  assertAllFailed(refused);
  assert.deepEqual(snapshot(world.path("outside")), { f: "before" });
});

sandboxed("a command has no capability, and may not write the kernel's settings", async (world) => {
  const [result] = await runCommands(
    world,
    "grep CapEff /proc/self/status; test -w /proc/sys/kernel/core_pattern; echo $?",
  );
  assert.match(result, /^CapEff:\s+0+\n1\n$/);
});

for (const workdir of ["work", "home", "."]) {
  sandboxed(`credentials and axe's environment are hidden when the workdir is ${workdir}`, async (world) => {
    const stores = [
      "home/.ssh/id",
      "home/.aws/credentials",
      "home/.gnupg/key",
      "home/.netrc",
      "home/.config/gh/hosts.yml",
      "home/dotfiles/npmrc",
      "kube",
    ];
    const files = [
      ...stores.map((file) => world.write(file, CANARY)),
      world.write("config/axe/config.toml", `# ${CANARY}`),
    ];
    fs.symlinkSync("dotfiles/npmrc", world.path("home/.npmrc"));
    world.env.KUBECONFIG = world.path("kube");
    world.write("home/notes", "readable");
    shellAgent(world, { top: `workdir = "${world.path(workdir)}"` });
    const copy = `cat ~/notes ~/.npmrc ${files.join(" ")} /proc/[0-9]*/environ > seen`;
    await runCommands(
      world,
      "rm ~/.npmrc; mv ~/.config ~/moved",
      `for f in ${files.join(" ")}; do echo x > $f; done`,
      copy,
    );
    assert.match(world.read(`${workdir}/seen`), /^readable.*HOME=/s);
    assert.ok(!world.read(`${workdir}/seen`).includes(CANARY));
    for (const file of stores) assert.equal(world.read(file), CANARY);
  });
}

sandboxed("shell.write opens a store that it names, and never config.toml", async (world) => {
  for (const file of ["home/.docker/buildx/state", "home/.docker/config.json", "config/axe/config.toml"])
    world.write(file, `# ${file}\n`);
  shellAgent(world, { shell: 'write = ["~/.docker/buildx", "../config/axe/config.toml"]' });
  const line = "cat ~/.docker/buildx/state ~/.docker/config.json ../config/axe/config.toml 2>/dev/null";
  assert.deepEqual(await runCommands(world, line), ["exit code 1\n# home/.docker/buildx/state\n"]);
});

sandboxed("shell.write ignores a missing path and a link in the workdir, and says so", async (world) => {
  world.write("outside/f", "before");
  fs.symlinkSync("../outside", world.path("work/build"));
  shellAgent(world, { shell: 'write = ["build", "../missing"]' });
  const { results, stderr } = await runTurns(world, [[command("echo x > build/f")]]);
  assertAllFailed(results);
  assert.match(stderr, /build is ignored, because a link.*\n.*missing is ignored, because it does not exist/);
});

sandboxed("the temp folder and the cache are private, last for the run, and are then removed", async (world) => {
  const elsewhere = folderInTmp(world);
  world.env.TMPDIR = world.path("tmp");
  fs.mkdirSync(world.env.TMPDIR);
  const [, result] = await runCommands(
    world,
    `mkdir ${elsewhere}; echo a > ${elsewhere}/f; echo b > "$TMPDIR/g"; cd "$XDG_CACHE_HOME"; mkdir d; echo c > d/h; chmod 555 d`,
    `cat ${elsewhere}/f /tmp/g "$XDG_CACHE_HOME/d/h"`,
  );
  assert.equal(result, "a\nb\nc\n");
  assert.deepEqual([fs.readdirSync(elsewhere), fs.readdirSync(world.env.TMPDIR)], [[], []]);
});

sandboxed("a workdir, a home and programs under /tmp are there, with the same rights", async (world) => {
  const [project, home] = [folderInTmp(world), folderInTmp(world)];
  for (const folder of [`${project}/work`, `${home}/bin`, `${home}/.ssh`]) fs.mkdirSync(folder);
  fs.writeFileSync(`${home}/bin/greet`, "#!/bin/sh\necho hello\n", { mode: 0o755 });
  fs.writeFileSync(`${home}/.ssh/id`, "");
  Object.assign(world.env, { HOME: home, PATH: `${home}/bin:${world.env.PATH}` });
  shellAgent(world, { top: `workdir = "${project}/work"` });
  const [listing, ...refused] = await runCommands(world, "greet > f; ls ~/.ssh", "touch ../x", "touch ~/x");
  assert.deepEqual([listing, snapshot(project)], ["[no output]", { work: { f: "hello\n" } }]);
  assertAllFailed(refused);
});

sandboxed("a service's socket in /tmp is out of reach", async (world) => {
  const socket = `${folderInTmp(world)}/service`;
  const server = net.createServer((connection) => connection.end("reached"));
  await new Promise((resolve) => server.listen(socket, resolve));
  world.defer(() => server.close());
  const connect = `node -e 'net.connect("${socket}").on("error", (e) => console.log(e.code)).pipe(process.stdout)'`;
  assert.deepEqual(await runCommands(world, connect), ["ENOENT\n"]);
  shellAgent(world, { sandbox: "off" });
  assert.deepEqual(await runCommands(world, connect), ["reached"]);
});

sandboxed("network = false cuts a command off, but not axe", async (world) => {
  const url = await world.serve((_, response) => response.end("reached"));
  const get = `node -e 'http.get("${url}", (r) => r.pipe(process.stdout)).on("error", (e) => console.log(e.code))'`;
  assert.deepEqual(await runCommands(world, get), ["reached"]);
  shellAgent(world, { shell: "network = false" });
  assert.deepEqual(await runCommands(world, get), ["ECONNREFUSED\n"]);
});

sandboxed("a daemon in its own session ends when axe is killed", async (world) => {
  const daemon = sleeper();
  world.reply({ calls: [command(`setsid ${daemon.line} >/dev/null 2>&1 & sleep 100`)] });
  const run = world.run([], { env: { TMPDIR: world.path("home") } });
  await eventually(daemon.isRunning);
  run.child.kill("SIGKILL");
  await eventually(() => !daemon.isRunning());
});

sandboxed("git status and git commit work, and a command sees no placeholder", async (world) => {
  makeRepository(world, "work");
  fs.rmSync(world.path("work/.git/hooks"), { recursive: true });
  const results = await runCommands(
    world,
    "ls -A",
    "echo 2 > second; git status --short",
    "git switch -qc topic && git add . && git commit -qm second && git gc -q",
  );
  assert.deepEqual(results, [".git\nfirst\n", "?? second\n", "[no output]"]);
  assert.equal(git(world, "work", "log", "--format=%s"), "second\nfirst\n");
  assert.deepEqual(
    [fs.readdirSync(world.cwd).sort(), world.exists("work/.git/hooks")],
    [[".git", "first", "second"], false],
  );
});

sandboxed("a linked worktree commits once shell.write names the repository, whose hooks stay closed", async (world) => {
  makeRepository(world, "main");
  git(world, "main", "worktree", "add", world.cwd);
  shellAgent(world, { shell: 'write = ["../main/.git"]' });
  const [commit, ...refused] = await runCommands(
    world,
    "git commit -q --allow-empty -m second",
    "touch ../main/.git/hooks/pre-commit",
    "echo x > .git",
    "echo x > ../main/.git/worktrees/work/commondir",
  );
  assert.equal(commit, "[no output]");
  assertAllFailed(refused);
});

sandboxed("a repository that the agent makes is its own", async (world) => {
  const results = await runCommands(world, "git init -q -b main new", "git -C new config user.name test && rm -rf new");
  assert.deepEqual(results, ["[no output]", "[no output]"]);
});

sandboxed("npm install and npm test work", async (world) => {
  world.write("work/lib/package.json", '{ "name": "lib", "version": "1.0.0" }');
  world.write("work/lib/index.js", "module.exports = 6 * 7;");
  world.write("work/package.json", JSON.stringify({ scripts: { test: `node -p "require('lib')"` } }));
  world.write("home/.npmrc", `_authToken=${CANARY}`);
  shellAgent(world, { shell: "network = false" });
  const line = "npm pack -s ./lib && npm install -s --offline --no-audit ./lib-1.0.0.tgz && npm test -s";
  assert.deepEqual(await runCommands(world, line), ["lib-1.0.0.tgz\n42\n"]);
});

sandboxed(
  "cargo build works",
  async (world) => {
    world.write("work/Cargo.toml", '[package]\nname = "hello"\nversion = "0.1.0"\nedition = "2021"\n');
    world.write("work/src/main.rs", 'fn main() { println!("{}", 6 * 7); }');
    const { HOME, RUSTUP_HOME = `${HOME}/.rustup`, CARGO_HOME = `${HOME}/.cargo` } = process.env;
    Object.assign(world.env, { RUSTUP_HOME, CARGO_HOME });
    shellAgent(world, { shell: 'network = false\nenv = ["RUSTUP_HOME", "CARGO_HOME"]' });
    assert.deepEqual(await runCommands(world, "cargo build -q && target/debug/hello"), ["42\n"]);
  },
  needs("bubblewrap and cargo", onPath("bwrap") && onPath("cargo")),
);

sandboxed("what git or axe would run cannot be changed, replaced or moved", async (world) => {
  for (const folder of ["library", "work"]) makeRepository(world, folder);
  git(world, "work", "-c", "protocol.file.allow=always", "submodule", "add", world.path("library"), "deps/library");
  git(world, "work", "config", "core.hooksPath", "tools/hooks");
  makeRepository(world, "work/nested");
  for (const file of ["axe/agents/b.toml", "tools/hooks/pre-commit"]) world.write(`work/${file}`, "");
  const before = snapshot(world.cwd);
  const changed = [
    ".git/hooks/pre-commit",
    ".git/config",
    ".git/modules/deps/library/config",
    "deps/library/.git",
    "nested/.git/config",
    "tools/hooks/pre-commit",
    "axe/agents/b.toml",
    "axe/new",
  ];
  const moved = [".git", ".git/hooks", ".git/config", "tools", "axe"];
  const lines = [
    ...changed.map((path) => `echo x >> ${path}`),
    ...moved.map((path) => `node -e 'fs.renameSync("${path}", "${path}2")'`),
    "git config core.pager x",
    "ln .git/config hard",
  ];
  assertAllFailed((await runTurns(world, [lines.map(command)])).results);
  assert.deepEqual(snapshot(world.cwd), before);
});

sandboxed("with the agent's folder as the workdir, only its file is read-only", async (world) => {
  fs.renameSync(shellAgent(world), world.path("work/a.toml"));
  const { results } = await runTurns(world, [["touch notes", "echo x >> a.toml"].map(command)], ["--agents-dir", "."]);
  assert.equal(results[0], "[no output]");
  assertAllFailed(results.slice(1));
});

for (const [what, path, line] of [
  ["a local agent folder", "axe", "mkdir -p axe/agents; echo x > axe/agents/a.toml"],
  ["a link for one", "axe", "ln -s ../home axe"],
  ["a link that loops", "axe", "ln -s axe/axe axe"],
  ["a redirection of git's settings", ".git/commondir", "echo .. > .git/commondir"],
  ["a redirection behind a locked folder", ".git/commondir", "echo .. > .git/commondir; chmod 0 .git"],
]) {
  sandboxed(`${what} that a command makes is moved away`, async (world) => {
    makeRepository(world, "work");
    const { results, stderr } = await runTurns(world, [[command(line)]]);
    assert.ok(results[0].includes(`${world.cwd}/${path} was taken away`), results[0]);
    assert.equal(fs.lstatSync(world.path("work", path), { throwIfNoEntry: false }), undefined);
    const [kept] = fs.readdirSync(world.path("cache/axe/blocked"));
    assert.ok(stderr.includes(`It is now ${world.path("cache/axe/blocked", kept)}`), stderr);
    assert.deepEqual([fs.readdirSync(world.cwd).sort(), world.exists("home/.gitconfig")], [[".git", "first"], true]);
  });
}

sandboxed("a command that makes a protected path is stopped at once", async (world) => {
  const [result] = await runCommands(world, "mkdir axe; sleep 100");
  assert.match(result, /^exit code 137: the command was stopped, because a protected path was made\n/);
  assert.deepEqual(fs.readdirSync(world.cwd), []);
});

sandboxed("a daemon that keeps making a protected path has ended before the path is moved", async (world) => {
  // Its memory takes a while to give back, which keeps it in the process table after its sandbox's pipes have closed.
  const daemon = `const held = Buffer.alloc(2 ** 28, 1); for (;;) fs.mkdirSync("axe", { recursive: true })`;
  let inside;
  world.script = (_, index) => {
    if (index === 0)
      return { calls: [command(`readlink /proc/self/ns/pid > ns; setsid node -e '${daemon}' & sleep 100`)] };
    inside = processesIn(world.read("work/ns").trim());
    return { text: "done" };
  };
  assert.equal((await world.run()).code, 0);
  assert.deepEqual([inside, fs.readdirSync(world.cwd)], [[], ["ns"]]);
});

sandboxed("a protected link protects its target, and cannot be swapped for a folder", async (world) => {
  world.write("work/shared/agents/b.toml", "");
  fs.symlinkSync("shared", world.path("work/axe"));
  const [write, swap] = await runCommands(world, "touch shared/agents/c.toml", "rm axe; mkdir -p axe/agents");
  assertAllFailed([write]);
  assert.match(swap, /axe was taken away/);
  assert.deepEqual(snapshot(world.cwd), { shared: { agents: { "b.toml": "" } } });
});
