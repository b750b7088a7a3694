import type { Environment, Host } from "../host.ts";
import { codec } from "./codec.ts";
import { fileSystem } from "./file-system.ts";
import { createNetwork } from "./network.ts";
import { createPaths } from "./paths.ts";
import { processes } from "./processes.ts";
import { shell } from "./shell.ts";

const isWindows = shell.platform === "win32";

export function createNativeHost(): Host {
  const env = isWindows ? ignoringCase(shell.env) : shell.env;
  const path = createPaths(isWindows, shell.cwd);
  const tempDir = (): string =>
    isWindows ? env.TEMP || env.TMP || `${env.SystemRoot}\\temp` : env.TMPDIR || env.TMP || env.TEMP || "/tmp";
  return {
    platform: shell.platform,
    env,
    pid: shell.pid,
    path,
    fs: fileSystem,
    net: createNetwork(env),
    processes,
    codec,
    cwd: shell.cwd,
    homeDir: shell.homeDir,
    tempDir: () => path.resolve(tempDir()),
    hostname: shell.hostname,
    now: Date.now,
  };
}

/** Windows keeps `Path`, and finds it under any case. */
function ignoringCase(env: Environment): Environment {
  const byUpperCase = new Map(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
  return new Proxy(env, { get: (_, name) => byUpperCase.get(String(name).toUpperCase()) });
}
