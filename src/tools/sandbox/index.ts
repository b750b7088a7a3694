import { toHex } from "../../core/bytes.ts";
import { reasonOf } from "../../core/errors.ts";
import type { Run } from "../../core/run.ts";
import type { Environment, Host } from "../../host/host.ts";
import { followLinksIfPossible } from "../guard/links.ts";
import { removeScratch } from "../scratch.ts";
import { chooseEngine } from "./engine.ts";
import { accessAt, extraWritable, makePolicy, type Policy, type Scratch } from "./policy.ts";
import { watchProtected } from "./watch.ts";

export interface Sandbox {
  /** Goes over the command's own environment. */
  readonly env: Environment;
  /** For one command. `stop` is called if it has to end early. */
  enter(stop: () => void): Visit;
}

export interface Visit {
  readonly launcher: readonly string[];
  /** Call it once the command has ended. It gives the protected paths that the command made, which are gone again. */
  leave(): string[];
}

/** Nothing if the agent's commands are to run without one. */
export async function openSandbox(run: Run): Promise<Sandbox | undefined> {
  const { host, agent, artifacts } = run;
  const engine = await chooseEngine(run, agent, run.warn);
  if (!engine) return undefined;
  const granted = [...extraWritable(host, agent, run.warn), ...(artifacts ? [artifacts.folder] : [])];
  const scratch = scratchPaths(host);
  // Made before the first command, so a repository that the agent creates stays its own to configure or delete.
  const policy = makePolicy(host, agent, granted, scratch);
  let hasScratch = false;
  run.defer(() => void (hasScratch && removeScratch(host, scratch.root)));

  return {
    env: { TMPDIR: scratch.temp, ...cacheVariables(host, policy, scratch) },
    enter(stop) {
      if (!hasScratch) makeScratch(host, scratch);
      hasScratch = true;
      const leave = watchProtected(run, policy, stop);
      return { launcher: engine(policy), leave };
    },
  };
}

function scratchPaths(host: Host): Scratch {
  const { join } = host.path;
  const root = join(followLinksIfPossible(host, host.tempDir()), `axe-${toHex(host.codec.randomBytes(8))}`);
  return { root, temp: join(root, "tmp"), cache: join(root, "cache"), emptyFile: join(root, "empty") };
}

function makeScratch({ fs }: Host, { root, temp, cache, emptyFile }: Scratch): void {
  try {
    for (const folder of [root, temp, cache]) fs.makeFolder(folder, 0o700);
    fs.write(emptyFile, "");
  } catch (error) {
    throw new Error(`cannot make the sandbox's temporary folder ${root}: ${reasonOf(error)}. Set TMPDIR.`);
  }
}

/** Points each cache at the private one, unless `shell.write` has opened its usual place. */
function cacheVariables(host: Host, policy: Policy, { cache }: Scratch): Environment {
  const { join } = host.path;
  const caches = [
    { name: "XDG_CACHE_HOME", usual: ".cache", own: cache },
    { name: "npm_config_cache", usual: ".npm", own: join(cache, "npm") },
    ...(host.platform === "darwin"
      ? [{ name: "GOCACHE", usual: "Library/Caches/go-build", own: join(cache, "go") }]
      : []),
  ];
  const isClosed = (usual: string): boolean =>
    accessAt(policy, followLinksIfPossible(host, join(host.homeDir(), usual))) !== "write";
  return Object.fromEntries(caches.filter(({ usual }) => isClosed(usual)).map(({ name, own }) => [name, own]));
}
