// What the conformance suite runs, with its server's URL: axe, and a model that calls each tool it is offered.
import { toolNamesOf } from "../support/mock-provider.js";
import { World } from "../support/world.js";
import { agentWith } from "./support.js";

const INPUTS = { add_numbers: { a: 2, b: 3 } };

const world = new World();
await world.start();
agentWith(world, { transport: "streamable-http", url: process.argv.at(-1) });
world.script = (request, index) => ({
  text: "done",
  calls: index === 0 ? toolNamesOf(request).map((name) => [name, INPUTS[name] ?? {}]) : [],
});
const { code, json, stdout, stderr } = await world.run(["--json"]);
await world.close();
console.error(stdout, stderr);
process.exitCode = code || Number(json.tool_call_details.some((call) => call.is_error));
