// An end-to-end test's surroundings: a temporary home, a mock provider on loopback, and the built axe.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { respond, toolResultsOf } from "./mock-provider.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The command under test: the binary named by AXE_BINARY, else the npm build. */
export const AXE = process.env.AXE_BINARY
  ? [path.resolve(process.env.AXE_BINARY)]
  : [process.execPath, path.join(ROOT, "dist/bundle/cli.cjs")];

/** Every credential in a test starts with this, and no output or file of axe's may hold it. */
export const CANARY = "sk-canary-";

const KEYED = ["OPENAI", "ANTHROPIC", "OPENCODE", "MINIMAX", "OPENROUTER", "ATLASCLOUD", "LITELLM", "TAVILY"];

/** Like `test`, but the body gets a fresh World. */
export function scenario(name, ...rest) {
  const body = rest.pop();
  test(name, { timeout: 120_000, ...rest[0] }, async (t) => {
    const world = new World();
    t.after(() => world.close());
    await world.start();
    await body(world, t);
    world.assertNoStoredCanary();
  });
}

/** The `skip` option for a test that needs a program. CI allows no skip, so there the test runs and fails. */
export function needs(what, isPresent) {
  return { skip: isPresent || process.env.AXE_TEST_NO_SKIP ? false : `needs ${what}` };
}

export function onPath(program) {
  return process.env.PATH.split(path.delimiter).some((folder) => fs.existsSync(path.join(folder, program)));
}

/** Polls until `check` gives something truthy. */
export async function eventually(check, what = String(check)) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; ) {
    const value = await check();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  assert.fail(`never happened: ${what}`);
}

export class World {
  // Not under /tmp, which the sandbox replaces.
  root = fs.realpathSync(fs.mkdtempSync(path.join(fs.existsSync("/var/tmp") ? "/var/tmp" : os.tmpdir(), "axe-test-")));
  cwd = this.path("work");
  /** What the mock provider received. */
  requests = [];
  env = {
    PATH: process.env.PATH,
    HOME: this.path("home"),
    LANG: "C.UTF-8",
    XDG_CONFIG_HOME: this.path("config"),
    XDG_DATA_HOME: this.path("data"),
    XDG_CACHE_HOME: this.path("cache"),
    GEMINI_API_KEY: `${CANARY}gemini`,
    ...Object.fromEntries(KEYED.map((name) => [`${name}_API_KEY`, `${CANARY}${name.toLowerCase()}`])),
  };
  #cleanups = [];

  async start() {
    for (const folder of ["work", "home"]) fs.mkdirSync(this.path(folder));
    this.reply({ text: "ok" });
    this.url = await this.serve(async (incoming, response) => {
      const raw = Buffer.concat(await incoming.toArray()).toString();
      const { url, headers, socket } = incoming;
      const request = { url, headers, socket, raw, body: JSON.parse(raw || "{}"), at: Date.now() };
      await respond(request, response, await this.script(request, this.requests.push(request) - 1));
    });
    // No provider keeps its real address, so a test cannot leave this machine.
    for (const name of [...KEYED, "OLLAMA", "BEDROCK", "GOOGLE"]) this.env[`AXE_${name}_BASE_URL`] = this.url;
  }

  path(...parts) {
    return path.join(this.root, ...parts);
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  exists(file) {
    return fs.existsSync(this.path(file));
  }

  write(file, content, mode) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content, { mode });
    return this.path(file);
  }

  agent(toml = "", { name = "a", model = "openai/m", folder = "config/axe/agents" } = {}) {
    return this.write(`${folder}/${name}.toml`, `name = "${name}"\nmodel = "${model}"\n${toml}\n`);
  }

  /** The provider's next replies, of which the last repeats. For more control, set `script(request, index)`. */
  reply(...replies) {
    const first = this.requests.length;
    this.script = (_, index) => replies[Math.min(index - first, replies.length - 1)];
  }

  get last() {
    return this.requests.at(-1);
  }

  /** Starts a server on loopback for this test, and gives its URL. */
  async serve(handler) {
    const server = http.createServer(async (request, response) => {
      try {
        await handler(request, response);
      } catch {
        response.destroy();
      }
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    this.defer(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  }

  defer(cleanup) {
    this.#cleanups.push(cleanup);
  }

  /**
   * Gives a promise of `{ code, stdout, stderr, json }` that also has the `child`, and its `output` so far.
   * `stdin: null` leaves the pipe open.
   */
  spawn([program, ...args], { stdin = "", env = {}, cwd = this.cwd } = {}) {
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env }, detached: true });
    this.defer(() => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, "SIGKILL"));
    child.stdin.on("error", () => {});
    if (stdin !== null) child.stdin.end(stdin);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const closed = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code, signal) => resolve(code ?? 128 + os.constants.signals[signal]));
    });
    const finished = closed.then((code) => {
      for (const text of Object.values(output)) assert.ok(!text.includes(CANARY), `a key was printed: ${text}`);
      return {
        code,
        ...output,
        get json() {
          return JSON.parse(output.stdout);
        },
      };
    });
    return Object.assign(finished, { child, output });
  }

  axe(args, options) {
    return this.spawn([...AXE, ...args], options);
  }

  /** Runs the agent named `a`. */
  run(flags = [], options = {}) {
    return this.axe(["run", "a", ...flags], options);
  }

  /** Runs a line of shell with `axe` on its PATH. */
  sh(line, options = {}) {
    const launcher = `#!/bin/sh\nexec ${AXE.map((word) => `'${word}'`).join(" ")} "$@"\n`;
    // Writing it again would fail a line that is starting it.
    if (!this.exists("bin/axe")) this.write("bin/axe", launcher, 0o755);
    const env = { PATH: `${this.path("bin")}:${this.env.PATH}`, ...options.env };
    return this.spawn(["bash", "--norc", "-c", line], { ...options, env });
  }

  /** Has agent `a` make each `[name, input]` call in a turn of its own, and gives what the model got back. */
  async useTools(...calls) {
    this.reply(...calls.map((call) => ({ calls: [call] })), { text: "done" });
    const { code, stderr } = await this.run();
    assert.equal(code, 0, stderr);
    return toolResultsOf(this.last);
  }

  /** Looks in all that axe stores: memory, sessions, the run log, artifacts and recordings. */
  assertNoStoredCanary() {
    for (const file of fs.readdirSync(this.root, { recursive: true, withFileTypes: true })) {
      const full = path.join(file.parentPath, file.name);
      const isAxes = /^(data|cache)\/|recording/.test(path.relative(this.root, full));
      if (isAxes && file.isFile()) assert.ok(!fs.readFileSync(full).includes(CANARY), `a key was stored in ${full}`);
    }
  }

  async close() {
    for (const cleanup of this.#cleanups.reverse()) await cleanup();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
