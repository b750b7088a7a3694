export const MIB = 1024 * 1024;
export const PROMPT = "Say pong.";
export const ANSWER = "pong";

/** Something to find out: jobs that are measured side by side, and what their figures should show. */
export interface Scenario {
  readonly name: string;
  readonly title: string;
  /** Timed rounds. With 0, the jobs take seconds, and one run gives both time and memory. */
  readonly rounds: number;
  jobs(isQuick: boolean): readonly Job[];
  /** A figure that was not measured is NaN, and so is all that is worked out from it. */
  targets(of: Lookup, facts: Facts): readonly Target[];
}

/** One piece of work, which each contender does in its own way. */
export interface Job {
  readonly label: string;
  /** The kinds of contender that take part. */
  readonly takers: readonly Kind[];
  /** Default: `PROMPT`. */
  readonly stdin?: string;
  /** By path in the working folder. */
  readonly files?: Readonly<Record<string, string>>;
  /** The agent's TOML beyond its name and model. */
  readonly agent?: string;
  /** What a peer must be asked for, to do as the agent does. */
  readonly feature?: "stream" | "tls" | "read_file" | "context" | "batch";
  /** Default: `run bench`. */
  axeCommand?(axe: readonly string[]): string[];
  /** How many requests a correct run sends. Default: 1. */
  readonly requests?: number;
  /** The mock's answer. It throws when the request lacks what the job gave to send. */
  reply(body: Buffer): Reply;
  /** Default: stdout is `ANSWER`. */
  isAnswer?(stdout: string): boolean;
}

export interface Reply {
  /** Several pieces are a stream's events. */
  readonly text?: readonly string[];
  readonly calls?: readonly (readonly [name: string, input: object])[];
  readonly delayMs?: number;
}

export type Kind = "binary" | "npm" | "curl" | "node:http" | "tool" | "custom";

export const BUILDS = ["binary", "npm"] as const;
export const EVERYONE: readonly Kind[] = [...BUILDS, "curl", "tool", "custom"];
export const PONG: Reply = { text: [ANSWER] };

export interface Figures {
  readonly ms: number;
  readonly mib: number;
}

/** `job` is its place in the scenario's list. */
export type Lookup = (contender: string, job?: number) => Figures;

export interface Facts {
  readonly binaryBytes: number;
  readonly isQuick: boolean;
}

export interface Target {
  readonly what: string;
  readonly value: number;
  readonly bound: "at most" | "under" | "at least";
  readonly limit: number;
  readonly unit: string;
}

export function target(what: string, value: number, bound: Target["bound"], limit: number, unit: string): Target {
  return { what, value, bound, limit, unit };
}

export function isMet({ value, bound, limit }: Target): boolean {
  return { "at most": value <= limit, under: value < limit, "at least": value >= limit }[bound];
}

/** For a job's `reply`. */
export function expectIn(body: Buffer, text: string, times: number = 1): void {
  const found = countIn(body, text);
  if (found < times) throw new Error(`the request holds "${text}" ${found} times, not ${times}`);
}

export function countIn(body: Buffer, text: string): number {
  let count = 0;
  for (let at = body.indexOf(text); at >= 0; at = body.indexOf(text, at + text.length)) count++;
  return count;
}

/** Has the model make one call in each of `turns` turns, each of which must give `result`, and then answer. */
export function toolTurns(turns: number, name: string, input: object, result: string): Job["reply"] {
  const call: Reply = { calls: [[name, input]] };
  return (body: Buffer): Reply => {
    const done = countIn(body, '"tool_call_id"');
    expectIn(body, result, done);
    return done < turns ? call : PONG;
  };
}
