// The globals that only MCP's packages need.
import structuredClone from "@ungap/structured-clone";
import { Headers } from "headers-polyfill";
import { ReadableStream, TransformStream, WritableStream } from "web-streams-polyfill";
import { crypto } from "./crypto.ts";
import { Event, EventTarget, MessageEvent } from "./events.ts";
import { Request, Response } from "./messages.ts";
import { TextDecoderStream } from "./text-decoder-stream.ts";

// The packages warn about their own API. Only the command line may print.
const ignore = (): void => {};
const console = { debug: ignore, info: ignore, log: ignore, warn: ignore, error: ignore };

Object.assign(globalThis, {
  Event,
  EventTarget,
  MessageEvent,
  Headers,
  Request,
  Response,
  ReadableStream,
  TransformStream,
  WritableStream,
  TextDecoderStream,
  console,
  crypto,
  structuredClone,
});
