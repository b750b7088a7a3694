import * as v from "valibot";
import { MAX_DELEGATION_DEPTH } from "../core/limits.ts";
import { about, amount, count, filledText, flag, mapOf, oneOf, table, text, textList } from "./fields.ts";

export const BUILTIN_TOOLS = [
  "list_directory",
  "read_file",
  "write_file",
  "edit_file",
  "run_command",
  "url_fetch",
  "web_search",
] as const;

export type BuiltinToolName = (typeof BUILTIN_TOOLS)[number];

export const DEFAULT_TIMEOUT_SECONDS = 120;
export const DEFAULT_MAX_TURNS = 50;
export const DEFAULT_MAX_DEPTH = 3;

const subAgentsConfig = table({
  max_depth: about(
    "How deep delegation may nest. Only the top agent's value counts. 0 means 3.",
    v.optional(v.pipe(count, v.maxValue(MAX_DELEGATION_DEPTH, `must be at most ${MAX_DELEGATION_DEPTH}`)), 0),
  ),
  parallel: about("Run a turn's tool calls, sub-agents included, at the same time.", v.optional(flag, true)),
  timeout: about("Seconds for each sub-agent call. 0 means the run's own deadline.", v.optional(count, 0)),
});

const memory = table({
  enabled: about("Append each successful run to a file, and show past runs to the model.", v.optional(flag, false)),
  path: about("The memory file, in place of `<data>/memory/<agent>.md`.", v.optional(text)),
  last_n: about("How many of the newest entries the model sees. 0 means all.", v.optional(count, 0)),
  max_entries: about("Warn at this many entries. 0 means never.", v.optional(count, 0)),
});

const formatType = oneOf(["text", "json_object", "json_schema"]);

const formatTable = table({
  type: about("The kind of answer.", formatType),
  schema: about(
    "A JSON Schema, or the path of a file that holds one. Its `name` key names it and is not part of it.",
    v.optional(v.union([text, mapOf(v.unknown())], "must be a table or the path of a JSON Schema file")),
  ),
});

const params = table({
  temperature: about("Sampling temperature. Sent only when set.", v.optional(amount)),
  max_tokens: about("The most tokens in one reply. 0 leaves it to the provider.", v.optional(count, 0)),
  reasoning_effort: about("How hard the model thinks, such as `low` or `high`.", v.optional(text)),
  cache_enabled: about("Ask for prompt caching where it must be asked for.", v.optional(flag, true)),
  num_ctx: about("Ollama's context size. 0 lets axe find one that fits.", v.optional(count, 0)),
  response_format: about(
    "The format that the answer must have: `text`, `json_object`, or a table with `type` and `schema`.",
    v.optional(v.union([formatType, formatTable], 'must be "text", "json_object" or a table with type and schema')),
  ),
});

const budget = table({
  max_tokens: about("Input and output tokens over all turns and sub-agents. 0 means no limit.", v.optional(count, 0)),
  max_cost: about("Dollars over all turns and sub-agents. 0 means no limit.", v.optional(amount, 0)),
});

const retry = table({
  max_retries: about("How often a failed request is sent again.", v.optional(count, 0)),
  backoff: about("How the delay grows.", v.optional(oneOf(["exponential", "linear", "fixed"]), "exponential")),
  initial_delay_ms: about("The first delay.", v.optional(count, 500)),
  max_delay_ms: about("The longest delay.", v.optional(count, 30_000)),
  idle_timeout_ms: about("An attempt that is silent this long has timed out. 0 means never.", v.optional(count, 0)),
});

const artifacts = table({
  enabled: about("Give the run's agents a scratch folder to share.", v.optional(flag, false)),
  dir: about("That folder, relative to the workdir. Without it, a temporary one.", v.optional(text)),
  default_write: about("Point `write_file` at the artifacts unless the model says otherwise.", v.optional(flag, false)),
});

const shell = table({
  sandbox: about("Whether commands run in a sandbox.", v.optional(oneOf(["auto", "required", "off"]), "auto")),
  network: about("Let commands use the network.", v.optional(flag, true)),
  write: about("More paths that commands may write.", v.optional(textList, [])),
  env: about("More environment variables that commands may see.", v.optional(textList, [])),
  timeout: about("Seconds for one command. 0 means the run's own deadline.", v.optional(count, 0)),
});

const mcpServer = table({
  name: about("The server's name in messages.", filledText),
  transport: about("How to reach the server.", oneOf(["stdio", "sse", "streamable-http"])),
  url: about("The address, for `sse` and `streamable-http`.", v.optional(text)),
  headers: about("HTTP headers. `${VAR}` expands in the values.", v.optional(mapOf(text), {})),
  command: about("The program to start, for `stdio`.", v.optional(text)),
  args: about("Its arguments.", v.optional(textList, [])),
  env: about("More environment variables for it. `${VAR}` expands in the values.", v.optional(mapOf(text), {})),
  tools: about("Offer only these of the server's tools.", v.optional(textList)),
});

const variable = v.union(
  [text, table({ required: about("The variable has no default.", v.literal(true, "must be true")) })],
  "must be a string, or { required = true }",
);

const textOrList = v.union([text, textList], "must be a string or a list of strings");

const expectation = table({
  contains: about("Text that the answer must contain.", v.optional(textOrList)),
  not_contains: about("Text that the answer must not contain.", v.optional(textOrList)),
  matches: about("Regular expressions that the answer must match.", v.optional(textOrList)),
  json: about(
    "`true` if the answer must be JSON, or a table of values that it must hold.",
    v.optional(v.union([flag, mapOf(v.unknown())], "must be true, false or a table")),
  ),
  tools_called: about("Tools that must have been called. An empty list means none.", v.optional(textList)),
  exit_code: about("The run's exit code.", v.optional(count, 0)),
  max_tokens: about("The most tokens that the run may use.", v.optional(count)),
});

const test = table({
  name: about("The test's name, which also names its recording.", filledText),
  prompt: about("The user message.", v.optional(text)),
  stdin_file: about("A file to use as stdin, relative to the agent file.", v.optional(text)),
  vars: about("Values for the agent's variables.", v.optional(mapOf(text), {})),
  expect: about("What must hold.", v.optional(expectation, {})),
});

/** The one schema: the agent file's type, validation, JSON Schema and reference page all come from it. */
export const agentSchema = table({
  name: about("The agent's name in lists and messages.", filledText),
  description: about("One line on what it does. Parent agents and MCP clients read it.", v.optional(text, "")),
  model: about("`provider/model`, split at the first slash.", filledText),
  fallback_models: about("Models that take over, in order, when a provider fails.", v.optional(textList, [])),
  system_prompt: about("The start of the system prompt.", v.optional(text, "")),
  skill: about("A skill's name, or the path of its `SKILL.md` or folder.", v.optional(text)),
  files: about("Globs under the workdir. Matching files go into the system prompt.", v.optional(textList, [])),
  workdir: about("Where files are found and tools work. The default is the current folder.", v.optional(text)),
  tools: about(
    "The built-in tools that the model may call.",
    v.optional(v.array(oneOf(BUILTIN_TOOLS), 'must be a list, such as ["read_file"]'), []),
  ),
  allowed_hosts: about("The only hosts for `url_fetch` and `web_search`. Empty means all.", v.optional(textList)),
  timeout: about("Seconds for the whole run. 0 means 120.", v.optional(count, 0)),
  max_turns: about("The most model calls in one run. 0 means 50.", v.optional(count, 0)),
  stream: about("Stream the answer. The default is on at a terminal, and off elsewhere.", v.optional(flag)),
  sub_agents: about("The agents that this one may call.", v.optional(textList, [])),
  sub_agents_config: about("How sub-agents run.", v.optional(subAgentsConfig, {})),
  memory: about("What the agent keeps between runs.", v.optional(memory, {})),
  params: about("What is asked of the model.", v.optional(params, {})),
  budget: about("What a run may spend.", v.optional(budget, {})),
  retry: about("What happens when a provider fails.", v.optional(retry, {})),
  artifacts: about("The scratch folder.", v.optional(artifacts, {})),
  shell: about("How `run_command` runs.", v.optional(shell, {})),
  mcp_servers: about(
    "MCP servers whose tools the model may call.",
    v.optional(v.array(mcpServer, "must be written as [[mcp_servers]] tables"), []),
  ),
  vars: about("Variables for `{{name}}`: a default, or `{ required = true }`.", v.optional(mapOf(variable), {})),
  tests: about("Cases for `axe test`.", v.optional(v.array(test, "must be written as [[tests]] tables"), [])),
});

/** An agent as it is written. */
export type AgentDefinition = v.InferInput<typeof agentSchema>;
/** An agent once validated, with the defaults filled in. */
export type AgentSpec = v.InferOutput<typeof agentSchema>;
export type McpServerSpec = AgentSpec["mcp_servers"][number];
export type TestSpec = AgentSpec["tests"][number];
