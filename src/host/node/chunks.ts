import fs from "node:fs";
import vm from "node:vm";

/** V8's bytecode for a chunk. A Node of another version than the one that wrote it compiles the source instead. */
export function cacheOf(file: string): string {
  return `${file}.${process.arch}.cache`;
}

/** A script whose value is the chunk, wrapped as CommonJS wraps it. */
export function compileChunk(file: string): vm.Script {
  const cachedData = fs.existsSync(cacheOf(file)) ? fs.readFileSync(cacheOf(file)) : undefined;
  const source = `(function(exports,require,module){${fs.readFileSync(file, "utf8")}\n})`;
  return new vm.Script(source, { filename: file, cachedData });
}
