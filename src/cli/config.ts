import { globalFolder } from "../config/discovery.ts";
import { configFile, configFolder } from "../config/folders.ts";
import { createFile } from "../storage/create-file.ts";
import type { Cli } from "./cli.ts";

const CONFIG_TEMPLATE = `# Keys and addresses of providers. Environment variables, such as ANTHROPIC_API_KEY, win over this file.

# [providers.anthropic]
# api_key = ""

# [providers.openai]
# api_key_command = "pass show openai"

# [providers.ollama]
# base_url = "http://localhost:11434"

# [providers.bedrock]
# region = "us-east-1"

# Any other vendor. Its models are then "my-vendor/<model>".
# [providers.my-vendor]
# base_url = "https://llm.example.com/v1"
# api = "openai-chat"
# api_key = ""
`;

const SAMPLE_SKILL = `---
name: sample
description: Answer briefly and exactly. Copy this folder to start a skill of your own.
---

# Answer briefly

1. Read all of the input before you answer.
2. Give the answer first, then the reason, in at most five sentences.
3. If the input does not hold the answer, say so.
`;

/** `axe config init` */
export function init(cli: Cli): number {
  const { host } = cli;
  createFile(host, configFile(host), CONFIG_TEMPLATE, 0o600);
  createFile(host, host.path.join(configFolder(host), "skills", "sample", "SKILL.md"), SAMPLE_SKILL);
  host.fs.makeFolder(globalFolder(host));
  return path(cli);
}

/** `axe config path` */
export function path(cli: Cli): number {
  cli.print(`${configFolder(cli.host)}\n`);
  return 0;
}
