import { randomInt } from "node:crypto";
import { BASELINES, type Contender } from "./contenders.ts";
import { Entry, type Rig } from "./entry.ts";
import { type Job, type Lookup, PONG, type Scenario } from "./scenario.ts";

/** A slow entry sits out rounds, evenly, to stay near this much time. It still gets three samples. */
const BUDGET_MS = 6000;

export interface Measured {
  readonly entries: readonly Entry[];
  readonly lookup: Lookup;
}

export interface Field {
  readonly contenders: readonly Contender[];
  /** The build whose requests the baselines send again. */
  readonly author: Contender;
  readonly isQuick: boolean;
}

/** Every round runs every entry once, in a new order, so that a change in the machine's load falls on all alike. */
export async function measure(rig: Rig, scenario: Scenario, field: Field): Promise<Measured> {
  const jobs = scenario.jobs(field.isQuick);
  const entries: Entry[] = [];
  for (const job of jobs) entries.push(...(await entriesOf(rig, job, field)));

  // Weighing comes first, because it also warms the caches.
  const lastMs = new Map<Entry, number>();
  const weighings = scenario.rounds === 0 || field.isQuick ? 1 : 3;
  for (let round = 0; round < weighings; round++) {
    for (const entry of entries.filter((each) => (lastMs.get(each) ?? 0) < BUDGET_MS / 3)) {
      const outcome = await entry.sample(true);
      if (!outcome) continue;
      entry.peaks.push(outcome.mib);
      lastMs.set(entry, outcome.ms);
      if (scenario.rounds === 0) entry.times.push(outcome.ms);
    }
  }

  const rounds = field.isQuick ? Math.ceil(scenario.rounds / 5) : scenario.rounds;
  const [fewest, budgetMs] = field.isQuick ? [1, BUDGET_MS / 5] : [3, BUDGET_MS];
  for (let round = 0; round < rounds; round++) {
    for (const entry of shuffled(entries)) {
      const samples = Math.max(fewest, budgetMs / (lastMs.get(entry) ?? 1));
      const isDue = entry.times.length < (samples * (round + 1)) / rounds;
      const outcome = isDue && (await entry.sample(false));
      if (outcome) entry.times.push(outcome.ms);
    }
  }

  const lookup: Lookup = (name, at = 0) => {
    const entry = entries.find(
      ({ job, contender, failure }) => job === jobs[at] && contender.name === name && !failure,
    );
    return { ms: quantile(entry?.times ?? [], 0.5), mib: quantile(entry?.peaks ?? [], 0.5) };
  };
  return { entries, lookup };
}

async function entriesOf(rig: Rig, job: Job, { contenders, author }: Field): Promise<Entry[]> {
  const takers = contenders.filter(({ kind }) => job.takers.includes(kind));
  const hasBaseline = takers.some(({ kind }) => BASELINES.includes(kind));
  // A batch's requests are all alike, so one will do.
  const model: Job = job.feature === "batch" ? { label: "", takers: [], stdin: "item-0", reply: () => PONG } : job;
  const source = hasBaseline ? new Entry(rig, model, author) : undefined;
  const bodies = (await source?.sample(false, true))?.bodies;
  return takers.map((contender) => {
    if (!BASELINES.includes(contender.kind)) return new Entry(rig, job, contender);
    const entry = new Entry(rig, job, contender, bodies);
    entry.failure = source?.failure && "axe gave it no requests to send";
    return entry;
  });
}

/** NaN of no values. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return ((sorted[Math.floor(at)] ?? Number.NaN) + (sorted[Math.ceil(at)] ?? Number.NaN)) / 2;
}

function shuffled<T>(items: readonly T[]): T[] {
  const rest = [...items];
  return items.flatMap(() => rest.splice(randomInt(rest.length), 1));
}
