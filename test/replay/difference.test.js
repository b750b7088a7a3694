import assert from "node:assert/strict";
import { scenario } from "../support/world.js";
import { FILE, record, replay, scriptAgents } from "./support.js";

async function assertDiffers(running, ...parts) {
  const { code, stdout, stderr } = await running;
  assert.deepEqual([code, stdout], [1, ""], stderr);
  for (const part of parts) assert.ok(stderr.includes(part), `${JSON.stringify(part)} is not in: ${stderr}`);
  return stderr;
}

scenario("a changed message shows its changed lines and no others", async (world) => {
  world.agent();
  await record(world, [], { stdin: "same\nred\nsame too\ngone\nend\n" });
  const stderr = await assertDiffers(replay(world, [], { stdin: "same\nblue\nsame too\nend\nnew\n" }));
  assert.equal(
    stderr,
    `axe: ${FILE}: request 1 of a differs in the user message (- recorded, + now):
  - red
  + blue
  - gone
  + new
If that is intended, record it again with: --record ${FILE}
`,
  );
});

scenario("a word deep in a long line, or a space, can be seen", async (world) => {
  world.agent();
  const line = (word) => `${"lorem ".repeat(5000)}${word}${" ipsum".repeat(5000)}\nend`;
  await record(world, [], { stdin: line("before") });
  const stderr = await assertDiffers(replay(world, [], { stdin: line("after") }), " before ipsum", " after ipsum");
  assert.ok(stderr.length < 600);
  await assertDiffers(replay(world, [], { stdin: line("before").replace("end", " end") }), '- "end"\n  + " end"');
});

scenario("two long texts with nothing in common give a short message", async (world) => {
  world.agent();
  const text = (word) => Array.from({ length: 50_000 }, (_, at) => `${word} ${at}\n`).join("");
  await record(world, [], { stdin: text("old") });
  await assertDiffers(replay(world, [], { stdin: text("new") }), "- old 0\n", "+ new 0\n", "(and 99980 more lines)");
});

scenario("each setting that reaches the model counts, and the others do not", async (world) => {
  world.agent();
  world.agent('description = "Helps"', { name: "b" });
  await record(world);
  await assertDiffers(replay(world, ["--model", "openai/other"]), '- model = "openai/m"', '+ model = "openai/other"');
  for (const [toml, shown] of [
    ["[params]\ntemperature = 0", "+ temperature = 0"],
    ["[params]\nmax_tokens = 9", "+ max_tokens = 9"],
    ['[params]\nreasoning_effort = "low"', '+ reasoning_effort = "low"'],
    ['[params]\nresponse_format = "json_object"', '+ response_format.type = "json_object"'],
    ['tools = ["read_file"]', '+ tools[] = "read_file"'],
    ['sub_agents = ["b"]', '+ sub_agents[].description = "Helps"'],
    ['[[mcp_servers]]\nname = "x"\ntransport = "stdio"\ncommand = "x"', '+ mcp_servers[].name = "x"'],
    ['system_prompt = "Be kind."', "+ Be kind."],
  ]) {
    world.agent(toml);
    await assertDiffers(replay(world), shown);
  }
  world.agent('description = "New"\ntimeout = 99\nstream = true\n[retry]\nmax_retries = 2');
  assert.equal((await replay(world)).stdout, "ok");
});

scenario("an attachment counts by its content, which is not stored", async (world) => {
  world.agent();
  const png = (rest) => Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(50_000, rest)]);
  world.write("work/p.png", png("a"));
  await record(world, ["--attach", "p.png"]);
  assert.ok(world.read(`work/${FILE}`).length < 2000);
  assert.equal((await replay(world, ["--attach", "p.png"])).code, 0);
  world.write("work/p.png", png("b"));
  await assertDiffers(replay(world, ["--attach", "p.png"]), "the attachments", "+ image/png sha256:");
});

scenario("a placeholder stands for a folder and for nothing else", async (world) => {
  world.agent();
  await record(world, ["-p", `read ${world.cwd}/a.txt now`]);
  for (const path of [`${world.cwd}/b.txt`, `${world.cwd}/a.txt.bak`, "word/a.txt", `${world.cwd} and /x/a.txt`]) {
    await assertDiffers(replay(world, ["-p", `read ${path} now`]), "- read {{axe:workdir}}/a.txt now");
  }
});

scenario("a difference in a sub-agent fails the whole run, and names the sub-agent", async (world) => {
  const top = 'system_prompt = "top"\nsub_agents = ["b"]\ntools = ["read_file"]';
  world.agent(top);
  world.agent('system_prompt = "child"', { name: "b" });
  const calls = [["call_agent", { agent: "b", task: "go" }]];
  scriptAgents(world, { top: [{ calls }, { text: "ok" }], child: [{ text: "done" }] });
  await record(world);
  world.agent('system_prompt = "changed"', { name: "b" });
  await assertDiffers(replay(world), "request 1 of b differs in the system prompt", "- child\n  + changed");
  assert.equal((await replay(world, ["--json"])).json.error.kind, "replay");

  world.agent('system_prompt = "child"\n[budget]\nmax_tokens = 1', { name: "b" });
  await assertDiffers(replay(world), "request 2 of a differs in the result of call_agent", "budget reached");
});

scenario("a run that goes on past its recording fails", async (world) => {
  world.agent('tools = ["list_directory"]');
  world.reply({ calls: [["list_directory", { path: "." }]] });
  await record(world, ["--max-turns", "2"], { code: 1 });
  await assertDiffers(replay(world), "the list_directory call of a has no answer in the recording");
});

scenario("a sub-agent that no longer runs is noticed", async (world) => {
  const top = 'system_prompt = "top"\nsub_agents = ["b"]\n[sub_agents_config]\nmax_depth = ';
  world.agent(`${top}2`);
  world.agent('system_prompt = "child"\nsub_agents = ["c"]', { name: "b" });
  world.agent('system_prompt = "leaf"', { name: "c" });
  const turns = (agent) => [{ calls: [["call_agent", { agent, task: "go" }]] }, { text: "ok" }];
  scriptAgents(world, { top: turns("b"), child: turns("c"), leaf: [{ text: "ok" }] });
  await record(world);
  world.agent(`${top}1`);
  await assertDiffers(replay(world), "request 1 of b differs in the settings", '- sub_agents[].name = "c"');
});
