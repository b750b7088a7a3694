import assert from "node:assert/strict";
import { toolResultsOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";
import { composeConfig, instructions, runInContainer, WITH_COMPOSE, WITH_CONTAINER } from "./container.js";

const CONFIG = "/home/axe/.config/axe";
const IN_CONFIG = { folder: "work/my-config/agents" };

scenario("each Compose profile holds one service, so a cloud run starts no Ollama", WITH_COMPOSE, async (world) => {
  assert.deepEqual(Object.keys((await composeConfig(world, ["ollama"])).services), ["ollama"]);
  const { services } = await composeConfig(world, ["cli"]);
  assert.deepEqual(Object.keys(services), ["axe"]);
  assert.equal(services.axe.depends_on, undefined);
});

scenario("Compose hardens axe, and passes on the keys and Ollama's address", WITH_COMPOSE, async (world) => {
  const { axe } = (await composeConfig(world, ["cli"], { AXE_OLLAMA_BASE_URL: "", AXE_CONFIG_DIR: "mine" })).services;
  assert.deepEqual([axe.user, ...instructions("USER")], ["10001:10001", "10001:10001"]);
  assert.deepEqual([axe.read_only, axe.cap_drop, axe.security_opt], [true, ["ALL"], ["no-new-privileges:true"]]);
  assert.deepEqual(
    axe.volumes.map(({ source, target }) => `${source}:${target}`),
    [`${world.path("work/mine")}:${CONFIG}`, "axe-data:/home/axe/.local/share/axe"],
  );
  assert.equal(axe.environment.AXE_OLLAMA_BASE_URL, "http://ollama:11434");
  for (const name of Object.keys(world.env).filter((each) => each.endsWith("_API_KEY"))) {
    assert.equal(axe.environment[name], world.env[name], name);
  }
});

scenario("in the container, a run with no config exits 2", WITH_CONTAINER, async (world) => {
  const { code, stderr } = await runInContainer(world, ["run", "my-agent"]);
  assert.equal(code, 2);
  assert.match(stderr, /"my-agent" not found in .*\/home\/axe\/\.config\/axe\/agents/);
});

scenario("in the container, init writes an agent to the config mount, and it runs", WITH_CONTAINER, async (world) => {
  assert.equal((await runInContainer(world, ["config", "init"])).stdout, `${CONFIG}\n`);
  assert.equal((await runInContainer(world, ["agents", "init", "new"])).stdout, `${CONFIG}/agents/new.toml\n`);
  assert.ok(world.exists("work/my-config/agents/new.toml"));
  const { code, stdout, stderr } = await runInContainer(world, ["run", "new", "--model", "openai/m"], {
    stdin: "a diff",
  });
  assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: "ok", stderr: "" });
  assert.match(world.last.raw, /a diff/);
});

scenario("in the container, memory lasts from run to run in the data volume", WITH_CONTAINER, async (world) => {
  world.agent("[memory]\nenabled = true", IN_CONFIG);
  await runInContainer(world, ["run", "a", "-p", "the first task"]);
  await runInContainer(world, ["run", "a", "-p", "the second task"]);
  assert.match(world.last.raw, /the first task/);
  assert.match(world.read("data/axe-data/memory/a.md"), /the second task/);
});

scenario("in the container, one agent and one skill can be mounted read-only", WITH_CONTAINER, async (world) => {
  const agent = { [`${CONFIG}/agents/a.toml`]: world.agent('skill = "skills/review/SKILL.md"', { folder: "loose" }) };
  const skill = { [`${CONFIG}/skills/review/SKILL.md`]: world.write("loose/SKILL.md", "The declared skill.") };
  const other = { "/home/axe/alt.md": world.write("loose/alt.md", "The other skill.") };
  await runInContainer(world, ["run", "a", "--skill", "/home/axe/alt.md"], { mounts: { ...agent, ...other } });
  assert.match(world.last.raw, /The other skill/);
  await runInContainer(world, ["run", "a"], { mounts: { ...agent, ...skill } });
  assert.match(world.last.raw, /The declared skill/);
});

scenario("in the container, a command is unprivileged and can write only the mounts", WITH_CONTAINER, async (world) => {
  world.agent('tools = ["run_command"]\n[shell]\nsandbox = "off"\n[artifacts]\nenabled = true', IN_CONFIG);
  const command = `id -u; grep -E 'CapEff|NoNewPrivs' /proc/self/status
    for folder in / /tmp ~ ~/.config/axe ~/.local/share/axe /tmp/axe; do touch $folder/x 2>/dev/null && echo $folder; done
    echo $AXE_ARTIFACT_DIR; mktemp`;
  world.reply({ calls: [["run_command", { command }]] }, { text: "done" });
  const { code, stderr } = await runInContainer(world, ["run", "a"]);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  const lines = toolResultsOf(world.last)[0].trimEnd().split("\n");
  assert.deepEqual(lines.slice(0, 3), ["10001", "CapEff:\t0000000000000000", "NoNewPrivs:\t1"]);
  assert.deepEqual(lines.slice(3, -2), [CONFIG, "/home/axe/.local/share/axe", "/tmp/axe"]);
  for (const scratch of lines.slice(-2)) assert.match(scratch, /^\/tmp\/axe\//);
});
