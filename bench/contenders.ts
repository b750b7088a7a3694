import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Job, Kind } from "./scenario.ts";
import { WORKERS } from "./scenarios/map.ts";

export interface Contender {
  readonly name: string;
  readonly kind: Kind;
  /** The command that prints its version. */
  readonly version?: readonly string[];
  /** Its size, if it is one file. */
  readonly bytes?: number;
  /** Writes the settings that point it at the mock, and gives the command that does the job. */
  prepare(job: Job, place: Place): readonly string[];
}

export interface Place {
  /** Its own empty home. Every contender also gets the mock's address and CA in the usual variables. */
  readonly home: string;
  readonly url: string;
  /** Files that hold the requests that axe sent for the job. */
  readonly bodies: readonly string[];
}

/** These send axe's own requests again and print the replies as they came, so they show what a run must cost. */
export const BASELINES: readonly Kind[] = ["curl", "node:http"];

export function axe(name: string, kind: Kind, program: readonly string[]): Contender {
  return {
    name,
    kind,
    version: [...program, "version"],
    prepare(job: Job, { home }: Place): string[] {
      write(home, ".config/axe/agents/bench.toml", `name = "bench"\nmodel = "openai/mock"\n${job.agent ?? ""}\n`);
      return job.axeCommand?.(program) ?? [...program, "run", "bench"];
    },
  };
}

export function curl(program: string): Contender {
  const headers = ["content-type: application/json", "authorization: Bearer mock-key", "expect:"];
  const post = (url: string, body?: string): string[] => [
    ...["--silent", "--show-error", "--fail", "--data-binary", `@${body}`, url],
    ...headers.flatMap((header) => ["--header", header]),
  ];
  return {
    name: "curl",
    kind: "curl",
    version: [program, "--version"],
    prepare({ feature, requests }: Job, { url, bodies }: Place): string[] {
      const endpoint = `${url}/chat/completions`;
      if (feature !== "batch")
        return [program, ...bodies.flatMap((body) => ["--next", ...post(endpoint, body)]).slice(1)];
      const parallel = ["--parallel", "--parallel-immediate", "--parallel-max", String(WORKERS)];
      return [program, ...parallel, ...post(`${endpoint}?n=[1-${requests}]`, bodies[0])];
    },
  };
}

export const NODE_HTTP: Contender = {
  name: "node:http",
  kind: "node:http",
  version: [process.execPath, "--version"],
  prepare(_: Job, { home, url, bodies }: Place): string[] {
    const script = `
      const headers = { "content-type": "application/json", authorization: "Bearer mock-key" };
      require("node:http")
        .request(process.argv[2], { method: "POST", headers }, (response) => response.pipe(process.stdout))
        .end(require("node:fs").readFileSync(process.argv[3]));`;
    return [process.execPath, write(home, "post.cjs", script), `${url}/chat/completions`, ...bodies];
  },
};

/** A program and its arguments, which reads the prompt on stdin and prints the answer. No shell is started for it. */
export function custom(name: string, line: string): Contender {
  return { name, kind: "custom", prepare: () => wordsOf(line) };
}

/** Gives the file's full path. */
export function write(folder: string, path: string, content: string | Buffer, mode?: number): string {
  const file = join(folder, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}

/** Runs happen in another folder, so a word that is the path of a file here is made absolute. */
function wordsOf(line: string): string[] {
  return line
    .trim()
    .split(/\s+/)
    .map((word) => (word.includes("/") && existsSync(word) ? resolve(word) : word));
}
