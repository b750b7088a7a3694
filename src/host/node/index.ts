import path from "node:path";
import type { Environment, Host } from "../host.ts";
import { builtin } from "./builtin.ts";
import { codec } from "./codec.ts";
import { fileSystem } from "./file-system.ts";
import { createNetwork } from "./network.ts";
import { processes } from "./processes.ts";

export function createNodeHost(env: Environment = process.env): Host {
  return {
    platform: process.platform,
    env,
    pid: process.pid,
    path,
    fs: fileSystem,
    net: createNetwork(env),
    processes,
    codec,
    cwd: () => process.cwd(),
    homeDir: () => (process.platform !== "win32" && env.HOME) || builtin("node:os").homedir(),
    tempDir: () => builtin("node:os").tmpdir(),
    hostname: () => builtin("node:os").hostname(),
    now: () => Date.now(),
  };
}
