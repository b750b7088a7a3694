import { parseAgent } from "../../config/agent-file.ts";
import type { TestSpec } from "../../config/agent-schema.ts";
import { agentFolders, agentIdOf, findAgent, listAgents } from "../../config/discovery.ts";
import { readToml } from "../../config/toml.ts";
import { keyError } from "../../config/validate.ts";
import type { Agent } from "../../core/agent.ts";
import { toHex } from "../../core/bytes.ts";
import { AxeError, messageOf, toAxeError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import type { Host } from "../../host/host.ts";
import { type LoadOptions, loadAgent } from "../../run/load-agent.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { loadOptionsOf } from "../flags.ts";
import { listOf, toPattern } from "./expect.ts";

export interface Test {
  readonly agent: Agent;
  readonly spec: TestSpec;
  /** The agent file's, where `stdin_file` starts. */
  readonly folder: string;
  readonly recordingFile: string;
  /** The command that records this test alone. */
  readonly renew: string;
}

interface Found {
  readonly tests: Test[];
  readonly broken: { agent: string; error: AxeError }[];
}

/** The tests of the named agents, or of every agent. All are read before any runs, so no tool can change one. */
export async function findTests(cli: Cli, args: Arguments): Promise<Found> {
  const { host } = cli;
  const options = { ...loadOptionsOf(cli, args), model: undefined };
  const folders = agentFolders(host, options);
  const named = args.words.map((word) => [findAgent(host, word, folders), word] as const);
  const files = new Map(named.length > 0 ? named : [...listAgents(host, folders)].map(([id, file]) => [file, id]));
  const flags = ["agents-dir", "workdir"].flatMap((flag) => args.all(flag).flatMap((value) => [`--${flag}`, value]));
  if (args.on("no-local")) flags.push("--no-local");
  const all: Test[] = [];
  const broken: Found["broken"] = [];
  for (const [file, word] of files) {
    try {
      const tests = await testsIn(host, file, options, ["axe", "test", word, ...flags]);
      if (tests.length === 0 && named.length > 1) cli.warn(`${file} has no [[tests]].`);
      all.push(...tests);
    } catch (error) {
      broken.push({ agent: agentIdOf(host, file), error: toAxeError(error) });
    }
  }

  if (all.length + broken.length === 0) {
    const places = named.length > 0 ? [...files.keys()] : folders;
    throw new AxeError("usage", `no test found in ${places.join(" or ")}. Add [[tests]] to an agent file.`);
  }
  const [only, names] = [args.all("only"), all.map(({ spec }) => spec.name)];
  const unknown = broken.length === 0 ? only.find((name) => !names.includes(name)) : undefined;
  if (unknown !== undefined) {
    throw new AxeError("usage", `no test is named "${unknown}".${didYouMean(unknown, names) || " Check --only."}`);
  }
  return { tests: all.filter(({ spec }) => only.length === 0 || only.includes(spec.name)), broken };
}

async function testsIn(host: Host, file: string, options: LoadOptions, command: string[]): Promise<Test[]> {
  const document = readToml(host, file);
  const { value, written } = parseAgent(document, (message, [table]) => {
    if (table === "tests") throw new AxeError("config", `${message} Until that is mended, the test may check nothing.`);
    options.warn(message);
  });
  const { tests } = value;
  // An agent without tests may need a skill or a variable that this machine lacks.
  if (tests.length === 0) return [];
  const agent = await loadAgent(host, file, options);
  const folder = host.path.dirname(file);
  const taken = new Map<string, string>();
  return tests.map((parsed, index) => {
    // Validation drops keys such as `prototype`, which would leave an expectation that cannot fail.
    const json = (written as { tests: Partial<TestSpec>[] }).tests[index]?.expect?.json;
    const spec = { ...parsed, expect: { ...parsed.expect, json } };
    try {
      listOf(spec.expect.matches).forEach(toPattern);
    } catch (error) {
      throw keyError(document, ["tests", index, "expect", "matches"], `is invalid (${messageOf(error)}). Correct it.`);
    }
    const name = `${fileNameOf(host, spec.name)}.json`;
    const twin = taken.get(name);
    if (twin) throw keyError(document, ["tests", index, "name"], `would share ${name} with "${twin}". Rename one.`);
    taken.set(name, spec.name);
    const renew = [...command, "--record", "--only", spec.name].map(quote).join(" ");
    return { agent, spec, folder, recordingFile: host.path.join(folder, "recordings", agent.id, name), renew };
  });
}

/** Lower case and without punctuation, so that it is the same one file on every system. */
function fileNameOf(host: Host, name: string): string {
  const plain = name.normalize().toLowerCase();
  const letters = [...(plain.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? []).join("-")];
  if (letters.length > 0 && letters.length <= 60) return letters.join("");
  return `${letters.slice(0, 50).join("")}_${toHex(host.codec.sha256(plain)).slice(0, 8)}`;
}

function quote(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
