import { EVERYONE, expectIn, type Job, PONG, PROMPT, type Reply, type Scenario, target } from "../scenario.ts";

/** Two runs of one build differ by about this much. */
const NOISE = 1.05;

function reply(body: Buffer): Reply {
  expectIn(body, PROMPT);
  return PONG;
}

export const size: Scenario = {
  name: "size",
  title: "The binary's size",
  rounds: 0,
  jobs: () => [],
  targets: (_, { binaryBytes }) => [target("binary: size", binaryBytes / 1e6, "at most", 6, " MB")],
};

export const request: Scenario = {
  name: "request",
  title: "One request",
  rounds: 100,
  jobs: () => [{ label: "one request", takers: [...EVERYONE, "node:http"], reply }],
  targets: (of) => [
    target("binary: one request, against curl", of("binary").ms / of("curl").ms, "at most", 1, "×"),
    target("binary: one request, against aichat", of("binary").ms / of("aichat").ms, "at most", 0.5, "×"),
    target("binary: peak memory of one request", of("binary").mib, "at most", 8, " MiB"),
    target("npm: one request, against node:http", of("npm").ms / of("node:http").ms, "at most", 1.4, "×"),
    target("npm: peak memory of one request", of("npm").mib, "at most", 60, " MiB"),
    ...["binary", "npm"]
      .map((build) => {
        const ratio = of(build).ms / of(`${build} before`).ms;
        return target(`${build}: one request, against the older build`, ratio, "at most", NOISE, "×");
      })
      .filter(({ value }) => !Number.isNaN(value)),
  ],
};

export const tls: Scenario = {
  name: "tls",
  title: "One request over TLS",
  rounds: 40,
  jobs: () => [{ label: "over TLS", takers: EVERYONE, feature: "tls", reply }],
  targets: () => [],
};

export const stream: Scenario = {
  name: "stream",
  title: "A streamed answer of 1 MB",
  rounds: 15,
  jobs(): Job[] {
    const text = Array.from({ length: 20_000 }, (_, index) => `Piece ${index} of a long answer `.padEnd(50, "."));
    const long: Reply = { text };
    const answer = text.join("");
    return [
      {
        label: "20,000 events",
        takers: EVERYONE,
        agent: "stream = true",
        feature: "stream",
        reply(body: Buffer): Reply {
          if (JSON.parse(body.toString()).stream !== true) throw new Error("the request asks for no stream");
          return long;
        },
        isAnswer: (stdout) => stdout.trimEnd() === answer,
      },
    ];
  },
  targets: () => [],
};
