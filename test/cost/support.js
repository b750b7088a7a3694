import openai from "../../src/cost/list/openai.generated.ts";
import { findListing } from "../../src/cost/listed.ts";

const [name] = /gpt-\S+/.exec(openai);

/** A model from the bundled list, so that renewing the list breaks no test. */
export const LISTED = { model: `openai/${name}`, listing: await findListing("openai", name) };

/** A reply that keeps the loop going. */
export const LIST = { calls: [["list_directory", { path: "." }]] };

/** Prices these models at $2 in and $10 out per million tokens, and gives the path of config.toml. */
export function price(world, ...models) {
  const tables = models.map((model) => `[prices."${model}"]\ninput = 2\noutput = 10\n`);
  return world.write("config/axe/config.toml", tables.join(""));
}

export function withUsage(usage, message = { content: "ok" }) {
  return { json: { choices: [{ message, finish_reason: "stop" }], usage } };
}
