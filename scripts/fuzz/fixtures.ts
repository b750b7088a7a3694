// The tests' scripted replies and networkless providers, which are JavaScript, with the types that the fuzzer needs.
import type { Json } from "../../src/core/json.ts";
import type { ModelRequest, Reply } from "../../src/core/model.ts";
import type { ToolSpec } from "../../src/core/tool.ts";

export interface Response {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly type: string;
  readonly frames: Buffer[];
}

export interface Outcome {
  readonly reply?: Reply;
  readonly error?: Error;
  readonly shown: string;
}

interface Wires {
  readonly WIRES: Record<string, string>;
  readonly STREAM_ERRORS: Record<string, Json>;
  replyOf(wire: string, script: object): { whole: Json; events: Json[] };
  frameReply(wire: string, events: Json[], stream: boolean): Response;
}

interface InProcess {
  readonly READ_FILE: ToolSpec;
  ask(model: string, request: Partial<ModelRequest>, setup?: { replies?: Response[]; env?: object }): Promise<Outcome>;
}

const load = <Module>(path: string): Promise<Module> => import(new URL(`../../test/${path}`, import.meta.url).href);

export const { WIRES, STREAM_ERRORS, replyOf, frameReply } = await load<Wires>("support/wires.js");
export const { READ_FILE, ask } = await load<InProcess>("providers/in-process.js");
