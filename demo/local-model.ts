import { execSync, fork } from "node:child_process";
import { statSync } from "node:fs";
import type { Choice } from "./find-model.ts";
import { MODEL } from "./model/card.ts";

const PACKAGE = new URL("model/", import.meta.url);

/** Serves the model from a process of its own, whose dependencies are installed only now. */
export async function startLocalModel(): Promise<Choice> {
  console.error(`Found no API key, and no Ollama with a chat model, so ${MODEL.name} will run on this machine.`);
  install();
  const server = fork(new URL("serve.ts", PACKAGE), { stdio: ["ignore", 2, 2, "ipc"] });
  const url = await new Promise<string>((resolve, reject) => {
    const fix = "Try again, or set a key such as ANTHROPIC_API_KEY, or start Ollama.";
    server.on("message", resolve).on("error", reject);
    server.on("exit", (code, signal) =>
      reject(new Error(`the model did not start (${signal ?? `exit ${code}`}). ${fix}`)),
    );
  });
  return {
    model: `local/${MODEL.name}`,
    reason: `served at ${url} for this run; it is very small, so expect mistakes`,
    env: { AXE_LOCAL_BASE_URL: url },
    stop: () => server.kill(),
  };
}

function install(): void {
  const modified = (file: string): number => statSync(new URL(file, PACKAGE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified("node_modules/.package-lock.json") >= modified("package-lock.json")) return;
  console.error("Installing ONNX Runtime into demo/model/node_modules");
  // Its install script fetches only GPU libraries.
  execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd: PACKAGE, stdio: ["ignore", 2, 2] });
}
