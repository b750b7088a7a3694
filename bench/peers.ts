import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Contender, curl, type Place, write } from "./contenders.ts";
import type { Job } from "./scenario.ts";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "axe-bench");

/** Each gives its contender, after installing it into the cache if need be, or throws why it cannot. */
export const PEERS: Readonly<Record<string, () => Contender>> = {
  curl: () => curl(execFileSync("sh", ["-c", "command -v curl"], { encoding: "utf8" }).trim()),
  aichat: () =>
    aichat(install("aichat", (to) => [["micromamba", "create", "-qy", "-p", to, "-c", "conda-forge", "aichat"]])),
  llm: () =>
    llm(
      install("llm", (to) => [
        ["python3", "-m", "venv", to],
        [join(to, "bin/pip"), "install", "--quiet", "llm"],
      ]),
    ),
};

function install(name: string, steps: (folder: string) => [string, ...string[]][]): string {
  const program = join(CACHE, name, "bin", name);
  if (existsSync(program)) return program;
  console.error(`Installing ${name} into ${CACHE}`);
  for (const [tool, ...args] of steps(join(CACHE, name))) execFileSync(tool, args, { stdio: ["ignore", 2, 2] });
  return program;
}

function aichat(program: string): Contender {
  return {
    name: "aichat",
    kind: "tool",
    version: [program, "--version"],
    prepare({ feature }: Job, { home, url }: Place): string[] {
      const folder = join(home, ".config/aichat");
      const models = [{ name: "mock", supports_function_calling: true }];
      const clients = [{ type: "openai-compatible", name: "mock", api_base: url, api_key: "mock-key", models }];
      const tools = feature === "read_file" ? { function_calling: true, use_tools: "read_file" } : {};
      // JSON is YAML.
      write(
        folder,
        "config.yaml",
        JSON.stringify({ model: "mock:mock", stream: feature === "stream", clients, ...tools }),
      );
      if (feature === "read_file") {
        const parameters = { type: "object", properties: { path: { type: "string" } } };
        write(folder, "functions/functions.json", JSON.stringify([{ name: feature, description: "Read", parameters }]));
        write(
          folder,
          "functions/bin/read_file",
          '#!/bin/sh\nread -r line <note.txt; echo "$line" >"$LLM_OUTPUT"\n',
          0o755,
        );
      }
      return feature === "context" ? [program, "--file", "context"] : [program];
    },
  };
}

function llm(program: string): Contender {
  return {
    name: "llm",
    kind: "tool",
    version: [program, "--version"],
    prepare({ feature, files = {} }: Job, { home, url }: Place): string[] {
      const model = { model_id: "mock", model_name: "mock", api_base: url, supports_tools: true };
      write(home, ".config/io.datasette.llm/extra-openai-models.yaml", JSON.stringify([model]));
      const tool = "def read_file(path: str) -> str:\n    return open(path).read()";
      return [
        ...[program, "--model", "mock", "--no-log"],
        ...(feature === "stream" ? [] : ["--no-stream"]),
        ...(feature === "read_file" ? ["--functions", tool, "--chain-limit", "0"] : []),
        ...(feature === "context" ? Object.keys(files).flatMap((file) => ["--fragment", file]) : []),
      ];
    },
  };
}
