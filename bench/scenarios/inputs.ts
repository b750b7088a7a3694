import { BUILDS, EVERYONE, expectIn, type Job, MIB, PONG, type Reply, type Scenario, target } from "../scenario.ts";

/** 64 bytes, with the characters that JSON must escape. */
const LINE = `${'12:00:01 GET /items?page=2 200 "curl/8.5" took 12 ms'.padEnd(63, ".")}\n`;

export const stdin: Scenario = {
  name: "stdin",
  title: "Large input on stdin",
  rounds: 7,
  jobs: () => [stdinJob(5), stdinJob(50)],
  targets: (of) => [
    ...BUILDS.map((build) =>
      target(`${build}: 50 MiB of stdin, against 5`, of(build, 1).ms / of(build, 0).ms, "at most", 12, "×"),
    ),
    target("binary: peak memory, against its 50 MiB of stdin", of("binary", 1).mib / 50, "at most", 5, "×"),
  ],
};

function stdinJob(mib: number): Job {
  return {
    label: `${mib} MiB`,
    takers: EVERYONE,
    stdin: LINE.repeat((mib * MIB) / LINE.length),
    reply(body: Buffer): Reply {
      if (body.length < mib * MIB) throw new Error(`the request has only ${body.length} bytes`);
      return PONG;
    },
  };
}

const FILE_COUNT = 2000;

export const files: Scenario = {
  name: "files",
  title: "2,000 context files",
  rounds: 15,
  jobs: () => [
    {
      label: "2,000 files of 1 KiB",
      takers: [...BUILDS, "curl", "tool"],
      files: Object.fromEntries(
        Array.from({ length: FILE_COUNT }, (_, index) => [
          `context/${index % 40}/${index}.txt`,
          `${`Start of file ${index}`.padEnd(63)}\n${LINE.repeat(15)}`,
        ]),
      ),
      agent: 'files = ["context/**/*.txt"]',
      feature: "context",
      reply(body: Buffer): Reply {
        expectIn(body, "Start of file", FILE_COUNT);
        return PONG;
      },
    },
  ],
  targets: () => [],
};

export const memory: Scenario = {
  name: "memory",
  title: "The last 10 entries of a memory file",
  rounds: 40,
  jobs: () => [memoryJob(100), memoryJob(100_000)],
  targets: (of) =>
    BUILDS.map((build) =>
      target(`${build}: 100,000 memory entries, against 100`, of(build, 1).ms / of(build, 0).ms, "at most", 1.2, "×"),
    ),
};

function memoryJob(entries: number): Job {
  return {
    label: `${entries.toLocaleString("en")} entries`,
    takers: BUILDS,
    files: { "memory.md": `## 2026-01-01T00:00:00Z\n**Task:** ${LINE}**Result:** ${LINE}\n`.repeat(entries) },
    agent: '[memory]\nenabled = true\nlast_n = 10\npath = "$PWD/memory.md"',
    reply(body: Buffer): Reply {
      expectIn(body, "**Result:**", 10);
      return PONG;
    },
  };
}
