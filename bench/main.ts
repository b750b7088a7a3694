// Measures whole processes against one loopback mock. docs/performance.md has the method.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { axe, type Contender, custom, NODE_HTTP } from "./contenders.ts";
import type { Rig } from "./entry.ts";
import { measure } from "./measure.ts";
import { Mock } from "./mock.ts";
import { PEERS } from "./peers.ts";
import { describeRun, describeScenario, describeTargets, writeInto } from "./report.ts";
import type { Scenario, Target } from "./scenario.ts";
import { SCENARIOS } from "./scenarios/index.ts";
import { Stopwatch } from "./stopwatch.ts";

const USAGE = `Usage: npm run bench -- [scenario...] [flags]

Scenarios: ${SCENARIOS.map(({ name }) => name).join(", ")}

  --quick              A fifth of the rounds, and a tenth of the lines for axe map
  --only NAME,NAME     Only these contenders: binary, npm, node:http, ${Object.keys(PEERS).join(", ")}
  --binary FILE        Measure this binary, instead of building dist/axe
  --before FILE        An older binary or cli.cjs, to measure beside today's (repeatable)
  --peer NAME=COMMAND  Another program that reads a prompt on stdin and asks $OPENAI_BASE_URL (repeatable)
  --write              Put the tables into docs/performance.md`;

const OPTIONS = {
  quick: { type: "boolean", default: false },
  only: { type: "string" },
  binary: { type: "string" },
  before: { type: "string", multiple: true },
  peer: { type: "string", multiple: true },
  write: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"];

const NPM = axe("npm", "npm", [process.execPath, resolve("dist/bundle/cli.cjs")]);

async function main(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (flags.help) {
    console.log(USAGE);
    return 0;
  }
  const scenarios = positionals.length > 0 ? positionals.map(scenarioNamed) : SCENARIOS;
  const { contenders, absent } = gather(flags);
  const binaryBytes = contenders.find(({ name }) => name === "binary")?.bytes ?? Number.NaN;
  const rig = await setUp();

  const intro = [describeRun(contenders, args), ...absent.map((reason) => `Left out: ${reason}\n`)].join("\n");
  console.log(intro);
  const tables: string[] = [];
  const targets: Target[] = [];
  let hasFailed = false;
  for (const scenario of scenarios) {
    const { entries, lookup } = await measure(rig, scenario, { contenders, author: NPM, isQuick: flags.quick });
    targets.push(...scenario.targets(lookup, { binaryBytes, isQuick: flags.quick }));
    hasFailed ||= entries.some(({ failure }) => failure);
    if (entries.length === 0) continue;
    tables.push(describeScenario(scenario, entries));
    console.log(tables.at(-1));
  }
  const verdicts = targets.length > 0 ? [describeTargets(targets)] : [];
  console.log(...verdicts);
  if (flags.write) writeInto("docs/performance.md", [intro, ...verdicts, ...tables].join("\n"));
  return hasFailed ? 1 : 0;
}

function scenarioNamed(name: string): Scenario {
  const scenario = SCENARIOS.find((each) => each.name === name);
  if (!scenario) throw new Error(`there is no scenario "${name}".\n\n${USAGE}`);
  return scenario;
}

function gather({ binary, only, before = [], peer = [] }: Flags): { contenders: Contender[]; absent: string[] } {
  const makers: Record<string, () => Contender> = {
    binary(): Contender {
      if (!binary) execFileSync("npm", ["run", "--silent", "build:binary"], { stdio: ["ignore", 2, 2] });
      const file = resolve(binary ?? "dist/axe");
      return { ...axe("binary", "binary", [file]), bytes: statSync(file).size };
    },
    npm: () => NPM,
    "node:http": () => NODE_HTTP,
    ...PEERS,
  };
  const absent: string[] = [];
  const standard = (only?.split(",") ?? Object.keys(makers)).flatMap((name) => {
    const make = makers[name];
    if (!make) throw new Error(`there is no contender "${name}".\n\n${USAGE}`);
    try {
      return make();
    } catch (error) {
      absent.push(`${name} (${(error as Error).message}).`);
      return [];
    }
  });
  const older = before.map((file) =>
    file.endsWith("js")
      ? axe("npm before", "npm", [process.execPath, resolve(file)])
      : axe("binary before", "binary", [resolve(file)]),
  );
  const others = peer.map((flag) => {
    const [, name, line] = /^(.+?)=(.+)$/s.exec(flag) ?? [];
    if (!name || !line) throw new Error(`--peer takes NAME=COMMAND, not "${flag}".`);
    return custom(name, line);
  });
  return { contenders: [...standard, ...older, ...others], absent };
}

async function setUp(): Promise<Rig> {
  const folder = mkdtempSync(join(tmpdir(), "axe-bench-"));
  const rig = { folder, mock: new Mock(folder), stopwatch: new Stopwatch(folder) };
  process.on("exit", () => {
    rig.stopwatch.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  await rig.mock.start();
  return rig;
}

try {
  process.exit(await main(process.argv.slice(2)));
} catch (error) {
  console.error(`bench: ${(error as Error).message}`);
  process.exit(1);
}
