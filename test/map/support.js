import { userOf } from "../support/mock-provider.js";

export const OUTPUT = "work/out.jsonl";
export const TO_FILE = ["--output", "out.jsonl"];

export const range = (count) => Array.from({ length: count }, (_, n) => n);
export const items = (count) => range(count).map((n) => `item-${n}`);
export const asLines = (lines) => lines.map((line) => `${line}\n`).join("");
export const asJsonLines = (objects) => asLines(objects.map((object) => JSON.stringify(object)));
export const parseLines = (text) => text.split("\n").filter(Boolean).map(JSON.parse);
export const byIndex = (results) => results.toSorted((a, b) => a.index - b.index);
export const indexesOf = (results) => results.map(({ index }) => index);
export const asked = (world) => world.requests.map(userOf);
export const stored = (world) => parseLines(world.read(OUTPUT));
export const answerTo = (request) => ({ text: `re: ${userOf(request)}` });

/** A result without what differs from one run to the next. */
export const stable = ({ run_id: _id, duration_ms: _ms, ...rest }) => rest;

/** Gives the world an agent `a` whose model answers `re: ` and the message. */
export function echoing(world, toml = "") {
  world.agent(toml);
  world.script = answerTo;
}

/** Runs `axe map a`. The outcome also has the `results` on stdout. */
export async function map(world, flags, stdin, options = {}) {
  const { code, stdout, stderr } = await world.axe(["map", "a", ...flags], { stdin, ...options });
  return { code, stdout, stderr, results: parseLines(stdout) };
}

/** A promise with its `resolve` as `open`. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}
