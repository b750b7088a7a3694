// Feeds damaged input to the decoders that axe has of its own: `npm run fuzz -- [--inputs N] [--seed N] [TARGET...]`.
// Nothing is contacted. An input depends only on its seed, so a finding can be repeated.
import { parseArgs } from "node:util";
import { Dice } from "./fuzz/dice.ts";
import { REPLY_TARGETS } from "./fuzz/replies.ts";
import { TEXT_TARGETS } from "./fuzz/texts.ts";

/** Makes one input, and throws if the decoder mishandles it. Gives a word for what the decoder made of it. */
export type Target = (dice: Dice) => Promise<string>;

/** No input is much over 200 KB, and the slowest decoder whose time is linear needs half of this. */
const SLOW_CPU_MS = 3000;

const TARGETS = { ...REPLY_TARGETS, ...TEXT_TARGETS };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { inputs: { type: "string", default: "8000" }, seed: { type: "string", default: "1" } },
});
const [inputs, firstSeed] = [Number(values.inputs), Number(values.seed)];
const names = positionals.length > 0 ? positionals : Object.keys(TARGETS);
if (!(inputs >= 1 && firstSeed >= 0 && names.every((name) => Object.hasOwn(TARGETS, name)))) {
  console.error(`Usage: npm run fuzz -- [--inputs N] [--seed N] [${Object.keys(TARGETS).join("|")}]...`);
  process.exit(2);
}

let faults = 0;
for (const [name, target] of Object.entries(TARGETS)) if (names.includes(name)) faults += await fuzz(name, target);
console.log(`${inputs * names.length} inputs, ${faults} kinds of fault`);
process.exitCode = faults > 0 ? 1 : 0;

async function fuzz(name: string, target: Target): Promise<number> {
  const outcomes = new Map<string, number>();
  const kinds = new Set<string>();
  for (let seed = firstSeed; seed < firstSeed + inputs; seed++) {
    const outcome = await timed(target, seed).catch((error: Error) => {
      const kind = `${error.name} ${/\n\s+at .*/.exec(error.stack ?? "")}`;
      if (!kinds.has(kind)) {
        console.error(`npm run fuzz -- ${name} --seed ${seed} --inputs 1\n${error.stack?.slice(0, 1500)}\n`);
      }
      kinds.add(kind);
      return "MISHANDLED";
    });
    outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  }
  console.log(name.padEnd(12), [...outcomes].map(([outcome, count]) => `${count} ${outcome}`).join(", "));
  return kinds.size;
}

async function timed(target: Target, seed: number): Promise<string> {
  const before = process.cpuUsage();
  const outcome = await target(new Dice(seed));
  const ms = process.cpuUsage(before).user / 1000;
  if (ms > SLOW_CPU_MS) throw new Error(`it took ${Math.round(ms)} ms of CPU time`);
  return outcome;
}
