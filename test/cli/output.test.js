import assert from "node:assert/strict";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { chatEvent, failure } from "../support/mock-provider.js";
import { eventually, scenario } from "../support/world.js";

const LOOKS = { text: "Let me look.", calls: [["list_directory", { path: "." }]] };

scenario("stdout is the whole answer and nothing else, even for a slow reader", async (world) => {
  world.agent();
  const text = `\x1b[1m世界\r\n${"x".repeat(3_000_000)} `;
  world.reply({ text });
  assertAnswer(await world.sh("axe run a | (sleep 0.3; cat)"), text);
});

scenario("with --stream, text reaches a pipe before the reply ends", async (world) => {
  world.agent();
  const running = world.run(["--stream"]);
  world.reply(async (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).write(chatEvent({ content: "one " }));
    await eventually(() => running.output.stdout === "one ");
    response.end(`${chatEvent({ content: "two" }, "stop")}data: [DONE]\n\n`);
  });
  assertAnswer(await running, "one two");
});

scenario("narration between tool calls never reaches a pipe", async (world) => {
  world.agent('tools = ["list_directory"]\nstream = true');
  world.reply(LOOKS, { text: "Empty." });
  assertAnswer(await world.run(), "Empty.");
});

scenario("--json is one line with the run's facts", async (world) => {
  world.agent('tools = ["read_file"]');
  world.write("work/long.txt", "é".repeat(2000));
  world.reply({ calls: [["read_file", { path: "long.txt", limit: 1 }]] }, { text: "done", usage: [20, 1] });
  const { stdout, json } = await world.run(["--json"]);
  assert.match(stdout, /^[^\n]+\n$/);
  const { duration_ms, run_id, tool_call_details, ...facts } = json;
  assert.deepEqual(facts, {
    content: "done",
    model: "m",
    stop_reason: "stop",
    input_tokens: 30,
    output_tokens: 6,
    tool_calls: 1,
    retry_attempts: 0,
    refused: false,
    exit_code: 0,
    truncated: false,
    total_input_tokens: 30,
    total_output_tokens: 6,
  });
  assert.deepEqual(
    { ...tool_call_details[0], duration_ms: 0 },
    {
      name: "read_file",
      input: { path: "long.txt", limit: "1" },
      output: `1: ${"é".repeat(510)}... (truncated)`,
      is_error: false,
      turn: 0,
      duration_ms: 0,
    },
  );
});

scenario("a failed run still prints its envelope, with the work done so far", async (world) => {
  world.agent('tools = ["list_directory"]');
  world.reply(LOOKS, failure(500));
  const { code, json } = await world.run(["--json"]);
  assert.deepEqual([code, json.exit_code, json.error.kind, json.tool_calls], [3, 3, "provider", 1]);
  const early = await world.axe(["run", "absent", "--json"]);
  assert.deepEqual([early.code, early.json.error.kind], [2, "config"]);
});

scenario("--events is JSON Lines that end with the envelope, and --verbose keeps to stderr", async (world) => {
  world.agent('tools = ["list_directory"]');
  world.reply(LOOKS, { text: "Empty." });
  const { stdout, stderr } = await world.run(["--events", "--verbose"]);
  const lines = stdout.trimEnd().split("\n").map(JSON.parse);
  assert.equal(lines.pop().content, "Empty.");
  assert.equal(lines.map(({ type }) => type).join(" "), "start request reply tool_call tool_result request reply end");
  assert.match(stderr, /\[a\] call list_directory \{"path":"."\}[\s\S]*turn 2: stop .*30 tokens so far/);
});

scenario("a cut-off or refused answer is exit 5 when it is empty, or with --strict", async (world) => {
  world.agent();
  world.reply({ text: "half", finish: "length" });
  const cut = await world.run();
  assert.deepEqual([cut.code, cut.stdout], [0, "half"]);
  assert.match(cut.stderr, /warning: .*cut off.*params\.max_tokens/);
  assertFailure(await world.run(["--strict"]), 5, /cut off/);
  world.reply({ text: "", finish: "length" });
  assertFailure(await world.run(), 5, /cut off/);
  world.reply({ text: "", finish: "content_filter" });
  assertFailure(await world.run(), 5, /refused/);
});

scenario("refused is set by an answer that declines the task, and not by a finding", async (world) => {
  world.agent();
  const answers = {
    "I'm sorry, but I can’t help with that.": true,
    "I must decline.": true,
    "I can't find any bugs.": false,
    "I can't help noticing a bug.": false,
    "The user wrote: I cannot assist.": false,
  };
  for (const [text, refused] of Object.entries(answers)) {
    world.reply({ text });
    assert.equal((await world.run(["--json"])).json.refused, refused, text);
  }
});

scenario("--dry-run needs no key, and starts and contacts nothing", async (world) => {
  world.agent(`system_prompt = "Be brief."
[[mcp_servers]]\nname = "s"\ntransport = "stdio"\ncommand = "touch"\nargs = ["started"]`);
  const options = { env: { OPENAI_API_KEY: "" }, stdin: "hello" };
  const { stdout } = await world.run(["--dry-run"], options);
  assert.match(stdout, /^=== Dry Run ===[\s\S]*Be brief\.[\s\S]*--- User Message ---\nhello[\s\S]*touch started/);
  const { json } = await world.run(["--dry-run", "--json"], options);
  assert.deepEqual([json.system_prompt, json.user_message, json.timeout], ["Be brief.", "hello", 120]);
  assert.deepEqual([world.requests.length, world.exists("work/started"), world.exists("data")], [0, false, false]);
});
