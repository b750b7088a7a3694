import { BUILDS, expectIn, type Job, PONG, type Reply, type Scenario, target, toolTurns } from "../scenario.ts";

const TURNS = 50;
const NOTE = "The note's text.";

export const loop: Scenario = {
  name: "loop",
  title: "A tool loop",
  rounds: 30,
  jobs: () =>
    [0, TURNS].map((turns) => ({
      label: `${turns} turns of read_file`,
      takers: [...BUILDS, "curl", "tool"],
      files: { "note.txt": `${NOTE}\n` },
      agent: `tools = ["read_file"]\nmax_turns = ${TURNS + 1}`,
      feature: "read_file",
      requests: turns + 1,
      reply: toolTurns(turns, "read_file", { path: "note.txt" }, NOTE),
    })),
  targets: (of) => [
    target("binary: a turn of the tool loop", (of("binary", 1).ms - of("binary", 0).ms) / TURNS, "under", 1, " ms"),
    target("npm: a turn of the tool loop", (of("npm", 1).ms - of("npm", 0).ms) / TURNS, "under", 2, " ms"),
  ],
};

export const children: Scenario = {
  name: "children",
  title: "Sub-agents that each wait 200 ms for their model",
  rounds: 7,
  jobs: () => [childrenJob(1), childrenJob(16)],
  targets: (of) =>
    BUILDS.map((build) =>
      target(`${build}: 16 sub-agents, against one`, of(build, 1).ms / of(build, 0).ms, "at most", 1.3, "×"),
    ),
};

function childrenJob(count: number): Job {
  const fromChild = "The child's answer.";
  return {
    label: count === 1 ? "1 child" : `${count} children`,
    takers: BUILDS,
    files: { "axe/agents/child.toml": 'name = "child"\nmodel = "openai/mock"\n' },
    agent: 'sub_agents = ["child"]',
    requests: count + 2,
    reply(body: Buffer): Reply {
      if (!body.includes("call_agent")) return { text: [fromChild], delayMs: 200 };
      if (!body.includes('"tool_call_id"')) {
        return {
          calls: Array.from({ length: count }, (_, n) => ["call_agent", { agent: "child", task: `Part ${n}` }]),
        };
      }
      expectIn(body, fromChild, count);
      return PONG;
    },
  };
}

const COMMANDS = 20;

export const sandbox: Scenario = {
  name: "sandbox",
  title: "Shell commands, without and with the sandbox",
  rounds: 10,
  jobs: () => [1, COMMANDS].flatMap((count) => [commandsJob(count, "off"), commandsJob(count, "required")]),
  targets: (of) =>
    BUILDS.map((build) => {
      const added = (of(build, 3).ms - of(build, 2).ms) / COMMANDS;
      return target(`${build}: what the sandbox adds to a command`, added, "at most", 15, " ms");
    }),
};

function commandsJob(count: number, mode: string): Job {
  return {
    label: `${count} × run_command, sandbox ${mode}`,
    takers: BUILDS,
    agent: `tools = ["run_command"]\n[shell]\nsandbox = "${mode}"`,
    requests: count + 1,
    // The result is not in the command, so only running it can give it.
    reply: toolTurns(count, "run_command", { command: "echo answer-$((6 * 7))" }, "answer-42"),
  };
}
