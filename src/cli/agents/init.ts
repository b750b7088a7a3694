import { checkAgentName, globalFolder, localFolders } from "../../config/discovery.ts";
import { findFile } from "../../config/text-file.ts";
import { AxeError } from "../../core/errors.ts";
import type { Environment } from "../../host/host.ts";
import { createFile } from "../../storage/create-file.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";

const MODEL_BY_KEY = {
  ANTHROPIC_API_KEY: "anthropic/claude-sonnet-5-5",
  OPENAI_API_KEY: "openai/gpt-5.6-terra",
  GEMINI_API_KEY: "google/gemini-3.8-flash",
};

/** `axe agents init` */
export function init(cli: Cli, args: Arguments): number {
  const { host } = cli;
  const name = (args.words[0] ?? "").replace(/\.toml$/i, "");
  checkAgentName(name);
  const locals = localFolders(host, { noLocal: args.on("no-local") }, host.cwd());
  const local = locals.find((folder) => host.fs.stat(folder)?.kind === "folder");
  const folder = host.path.resolve(args.text("agents-dir") || local || globalFolder(host));
  const file = findFile(host, folder, `${name}.toml`) ?? host.path.join(folder, `${name}.toml`);
  if (!createFile(host, file, template(name, host.env))) {
    throw new AxeError("usage", `${file} already exists. Open it with: axe agents edit ${name}`);
  }
  cli.print(`${file}\n`);
  return 0;
}

/** It names a model whose key is set, so that it runs as written. */
function template(name: string, env: Environment): string {
  const model = Object.entries(MODEL_BY_KEY).find(([key]) => env[key])?.[1] ?? MODEL_BY_KEY.ANTHROPIC_API_KEY;
  return `name = ${JSON.stringify(name)}
description = "Answers briefly"
model = "${model}"  # provider/model, such as "ollama/qwen3"
system_prompt = "Do what the input asks. Be brief and exact."

# skill = "sample"                          # a SKILL.md with longer instructions
# files = ["README.md", "src/**/*.ts"]      # put these in the prompt
# tools = ["list_directory", "read_file"]   # also write_file, edit_file, run_command, url_fetch, web_search
# sub_agents = ["another-agent"]
# timeout = 120                             # seconds for the whole run

# [params]
# max_tokens = 4096
# response_format = "json_object"

# [budget]
# max_tokens = 100000
# max_cost = 0.25                           # dollars

# [retry]
# max_retries = 3

# [memory]
# enabled = true
# last_n = 10

# [[tests]]                                 # record once with: axe test --record
# name = "adds"
# prompt = "What is 2 + 2?"
# expect = { contains = "4" }
`;
}
