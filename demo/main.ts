// `npm run demo`: the summarizer example, through the real `axe run`, against a real model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { messageOf } from "../src/core/errors.ts";
import { type Choice, findModel } from "./find-model.ts";
import { startLocalModel } from "./local-model.ts";

const ROOT = new URL("..", import.meta.url);
const AGENT = "examples/summarizer/summarizer.toml";
const SAMPLE = "examples/summarizer/sample.txt";

try {
  const choice = (await findModel(process.env)) ?? (await startLocalModel());
  process.exitCode = await runExample(choice);
  choice.stop?.();
} catch (error) {
  console.error(`demo: ${messageOf(error)}`);
  process.exit(1);
}

async function runExample({ model, reason, env }: Choice): Promise<number> {
  const sample = readFileSync(new URL(SAMPLE, ROOT), "utf8");
  // A model on a CPU can need longer than the usual two minutes.
  const args = ["run", AGENT, "--model", model, "--timeout", "600"];
  console.error(`\nModel: ${model} (${reason})\n\n$ cat ${SAMPLE}\n${sample}\n$ axe ${args.join(" ")} < ${SAMPLE}`);
  const axe = spawn(process.execPath, [fileURLToPath(new URL("dist/bundle/cli.cjs", ROOT)), ...args], {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ["pipe", "inherit", "inherit"],
  });
  axe.stdin.end(sample);
  const [code] = await once(axe, "close");
  return code ?? 1;
}
