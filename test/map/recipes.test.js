import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { failure, userOf } from "../support/mock-provider.js";
import { needs, onPath, ROOT, scenario } from "../support/world.js";
import { answerTo, asked, asLines, byIndex, echoing, items, map, parseLines, range, stable } from "./support.js";

const recipe = (name) => path.join(ROOT, "examples/recipes", name);
const JOB = parse(fs.readFileSync(recipe("map-job.yaml"), "utf8"));
const INPUT = asLines(items(30));
const HAS_PARALLEL = needs("GNU parallel and jq", onPath("parallel") && onPath("jq"));

scenario("the GNU parallel recipe gives the unsharded result, and resumes", HAS_PARALLEL, async (world) => {
  echoing(world);
  const whole = (await map(world, [], INPUT)).results.map(stable);
  world.write("work/it's $input.txt", INPUT);
  for (const _ of range(2)) {
    const { code, stdout, stderr } = await world.sh(`"$RECIPE" a it\\'s*.txt 'the parts' 4`, {
      env: { RECIPE: recipe("map-parallel") },
    });
    assert.deepEqual([code, stderr, parseLines(stdout).map(stable)], [0, "", whole]);
    assert.deepEqual([world.requests.length, fs.readdirSync(world.path("work/the parts")).length], [60, 4]);
  }
});

scenario("the Job fits Kubernetes' types, which a misspelt key does not", async (world) => {
  const types = JSON.stringify(path.join(ROOT, "node_modules/kubernetes-types/batch/v1"));
  const source = (job) => `import type { Job } from ${types};\nexport const job: Job = ${job};\n`;
  world.write("work/good.ts", source(JSON.stringify(JOB)));
  world.write("work/bad.ts", source(JSON.stringify(JOB).replace("mountPath", "mountpath")));
  const tsc = path.join(ROOT, "node_modules/.bin/tsc");
  const { stdout } = await world.spawn([tsc, "--noEmit", "--strict", "good.ts", "bad.ts"]);
  assert.match(stdout, /^bad\.ts.*mountpath.*\n$/);
});

scenario("the Job's command covers the input over its indexes, and a second pod mends a failure", async (world) => {
  fs.copyFileSync(world.agent(), world.path("work/agent.toml"));
  world.write("work/input.txt", INPUT);
  const [shell, flag, line] = JOB.spec.template.spec.containers[0].command;
  const pod = (index) => world.sh(`${shell} ${flag} "$LINE"`, { env: { LINE: line, JOB_COMPLETION_INDEX: index } });
  const indexes = range(JOB.spec.completions);
  world.script = (request) => (userOf(request) === "item-11" ? failure(503) : answerTo(request));
  const codes = (await Promise.all(indexes.map(pod))).map(({ code }) => code);
  assert.deepEqual(codes, [0, 0, 0, 1, 0, 0, 0, 0]);

  world.script = answerTo;
  assert.deepEqual([(await pod(3)).code, asked(world).slice(30)], [0, ["item-11"]]);
  const results = indexes.flatMap((index) => parseLines(world.read(`work/results/${index}.jsonl`)));
  assert.deepEqual(
    byIndex(results).map(({ content }) => content),
    items(30).map((item) => `re: ${item}`),
  );
});
