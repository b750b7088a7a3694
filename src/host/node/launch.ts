#!/usr/bin/env node
// Loads the command's chunks. Node's own `require` cannot take bytecode, and compiling is a third of what axe adds.
import { builtin } from "./builtin.ts";
import { compileChunk } from "./chunks.ts";

const modules = new Map<string, { exports: object }>();

load("./main.cjs");

function load(name: string): object | undefined {
  if (name.startsWith("node:")) return builtin(name);
  const known = modules.get(name);
  if (known) return known.exports;
  const chunk = { exports: {} };
  const run = compileChunk(__dirname + name.slice(1)).runInThisContext();
  modules.set(name, chunk);
  run(chunk.exports, load, chunk);
  return chunk.exports;
}
