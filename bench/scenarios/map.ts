import { ANSWER, BUILDS, expectIn, type Job, type Reply, type Scenario, target } from "../scenario.ts";

export const WORKERS = 64;
const DELAY_MS = 50;
const SLOW: Reply = { text: [ANSWER], delayMs: DELAY_MS };

function linesOf(isQuick: boolean): number {
  return isQuick ? 1000 : 10_000;
}

export const map: Scenario = {
  name: "map",
  title: `${WORKERS} at a time against a model that takes ${DELAY_MS} ms`,
  rounds: 0,
  jobs: (isQuick) => [
    // curl shows the rate that the mock and the machine allow.
    { ...mapJob(linesOf(isQuick)), takers: [...BUILDS, "curl"] },
    xargsJob(linesOf(isQuick)),
  ],
  targets: (of, { isQuick }) =>
    BUILDS.map((build) => {
      const idealMs = (linesOf(isQuick) / WORKERS) * DELAY_MS;
      return target(`${build}: axe map, of the ideal rate`, (100 * idealMs) / of(build).ms, "at least", 90, "%");
    }),
};

export const mapMemory: Scenario = {
  name: "map-memory",
  title: "axe map over ten times the lines",
  rounds: 0,
  jobs: (isQuick) => [mapJob(linesOf(isQuick)), mapJob(10 * linesOf(isQuick))],
  targets: (of) =>
    BUILDS.map((build) => {
      const ratio = of(build, 1).mib / of(build, 0).mib;
      return target(`${build}: peak memory of axe map, over ten times the lines`, ratio, "at most", 1.2, "×");
    }),
};

function mapJob(lines: number): Job {
  return {
    label: `axe map, ${lines.toLocaleString("en")} lines`,
    takers: BUILDS,
    stdin: Array.from({ length: lines }, (_, index) => `item-${index}\n`).join(""),
    feature: "batch",
    axeCommand: (axe) => [...axe, "map", "bench", "-j", String(WORKERS)],
    requests: lines,
    reply(body: Buffer): Reply {
      expectIn(body, "item-");
      return SLOW;
    },
    isAnswer(stdout: string): boolean {
      const envelopes = stdout.trimEnd().split("\n");
      return envelopes.length === lines && envelopes.every((line) => JSON.parse(line).content === ANSWER);
    },
  };
}

/** The npm build would spend minutes starting Node. */
function xargsJob(lines: number): Job {
  return {
    ...mapJob(lines),
    label: `xargs -P ${WORKERS} axe run, ${lines.toLocaleString("en")} lines`,
    takers: ["binary"],
    axeCommand: (axe) => ["xargs", "-P", String(WORKERS), "-n", "1", ...axe, "run", "bench", "-p"],
    isAnswer: (stdout) => stdout === ANSWER.repeat(lines),
  };
}
