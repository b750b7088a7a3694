import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parse } from "smol-toml";
import { say } from "../support/wires.js";
import { ROOT, scenario } from "../support/world.js";

const EXAMPLES = path.join(ROOT, "examples");
const AGENTS = fs
  .readdirSync(EXAMPLES, { recursive: true })
  .filter((file) => file.endsWith(".toml") && !file.startsWith("recipes"))
  .map((file) => path.join(EXAMPLES, file));

/** The example asks npx for the server that is installed here already. */
function offerMcpServer(world) {
  const server = path.join(ROOT, "node_modules/@modelcontextprotocol/server-filesystem");
  const { name, version } = JSON.parse(fs.readFileSync(`${server}/package.json`));
  const script = `[ "$1 $2" = "--yes ${name}@${version}" ] && exec node '${server}/dist/index.js' "$3"`;
  world.write("tools/npx", `#!/bin/sh\n${script}\n`, 0o755);
  world.env.PATH = `${world.path("tools")}:${world.env.PATH}`;
}

for (const file of AGENTS) {
  scenario(`${path.basename(file)} checks clean, and sends its instructions and its sample`, async (world) => {
    offerMcpServer(world);
    const { name, skill, system_prompt } = parse(fs.readFileSync(file, "utf8"));
    const beside = (other) => fs.readFileSync(path.join(file, "..", other), "utf8");
    assert.equal(`${name}.toml`, path.basename(file));
    assert.equal((await world.axe(["agents", "check", file])).stdout, `${file}: ok\n`);

    world.reply(say({ text: "the answer" }));
    const stdin = beside(fs.readdirSync(path.dirname(file)).find((other) => other.startsWith("sample.")));
    const { code, stdout, stderr } = await world.axe(["run", file], { stdin });
    assert.deepEqual([code, stdout, stderr], [0, "the answer", ""]);
    for (const text of [stdin, (system_prompt ?? beside(skill)).trim()]) {
      assert.ok(world.last.raw.includes(JSON.stringify(text).slice(1, -1)), text);
    }
  });
}

scenario("every example passes its tests from recordings that name their model", async (world) => {
  // A sub-agent is tested through the agent that its folder is named for.
  const tops = AGENTS.filter((file) => path.basename(file, ".toml") === path.basename(path.dirname(file)));
  assert.ok(tops.length >= 5);
  const { code, stdout } = await world.axe(["test", ...tops], { env: { ANTHROPIC_API_KEY: "" } });
  assert.equal(code, 0, stdout);
  for (const file of tops) {
    assert.match(stdout, new RegExp(`^ok +${path.basename(file, ".toml")}: .+ \\(recorded from \\S+\\)$`, "m"));
  }
  assert.equal(world.requests.length, 0);
});

scenario("review-team hears from both of its reviewers", async (world) => {
  const calls = ["security-reviewer", "test-reviewer"].map((agent) => ["call_agent", { agent, task: "Review." }]);
  world.script = ({ raw }, index) =>
    say(index === 0 ? { calls } : { text: /You (lead the review|look for security|name the tests)/.exec(raw)[1] });
  const { json } = await world.axe(["run", `${EXAMPLES}/review-team/review-team.toml`, "--json"], { stdin: "a diff" });
  assert.deepEqual(
    [...json.tool_call_details.map(({ output }) => output), json.content],
    ["look for security", "name the tests", "lead the review"],
  );
});

scenario("repo-guide reads through its MCP server, and cannot write through it", async (world) => {
  offerMcpServer(world);
  world.write("work/LICENSE", "Public domain");
  const calls = [
    ["read_text_file", { path: "LICENSE" }],
    ["write_file", { path: "LICENSE", content: "Mine" }],
  ];
  world.reply(say({ calls }), say({ text: "done" }));
  const { json } = await world.axe(["run", `${EXAMPLES}/repo-guide/repo-guide.toml`, "--json", "-p", "Licence?"]);
  assert.match(json.tool_call_details[0].output, /Public domain/);
  assert.match(json.tool_call_details[1].output, /no tool named "write_file"/);
  assert.equal(world.read("work/LICENSE"), "Public domain");
});

// Given `skills/`, GNU cp copies the folder and BSD cp its contents. `skills` and `skills/.` mean those on any system.
for (const [cp, source, lands] of [
  ["GNU", "skills", "skills/skills/code-review"],
  ["BSD", "skills/.", "skills/code-review"],
]) {
  scenario(`code-reviewer runs from the config folder as ${cp} cp fills it`, async (world) => {
    world.reply(say({ text: "No problems found." }));
    const { stdout, stderr } = await world.sh(`set -e
      axe config init >/dev/null
      cp '${EXAMPLES}'/code-reviewer/code-reviewer.toml "$(axe config path)/agents/"
      cp -r '${EXAMPLES}'/code-reviewer/${source} "$(axe config path)/skills/"
      git init -q -b main; echo old >file; git add file; echo new >file
      git diff | axe run code-reviewer`);
    assert.deepEqual([stdout, stderr], ["No problems found.", ""]);
    assert.ok(world.exists(`config/axe/${lands}/SKILL.md`));
    assert.match(world.last.raw, /You review a unified diff.*-old\\n\+new/);
  });
}
