// What the npm package exports. Every name here is a promise to its users.
export type { AgentDefinition } from "../config/agent-schema.ts";
export type { RunEvent } from "../core/events.ts";
export type { Media, Message, ToolOutput } from "../core/message.ts";
export { AgentError } from "./error.ts";
export { loadAgent } from "./load.ts";
export { runAgent } from "./run.ts";
export type { Agent, LoadOptions, RunOptions, RunResult, Tool, ToolDecision, ToolRequest } from "./types.ts";
