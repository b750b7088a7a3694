// Stands in for a Docker engine: bubblewrap runs the binary with the settings of the Dockerfile and the Compose file.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { needs, onPath, ROOT } from "../support/world.js";

const BINARY = path.resolve(process.env.AXE_BINARY ?? path.join(ROOT, "dist/axe"));

export const WITH_COMPOSE = needs("docker-compose", onPath("docker-compose"));
export const WITH_CONTAINER = needs(
  "docker-compose, bubblewrap and npm run build:binary",
  onPath("docker-compose") && onPath("bwrap") && fs.existsSync(BINARY),
);

/** What `docker compose config` makes of the file. */
export async function composeConfig(world, profiles, env) {
  const flags = profiles.flatMap((profile) => ["--profile", profile]);
  // Into a file, because it holds the keys.
  const output = ["--format", "json", "--output", world.path("compose.json")];
  const project = ["--file", path.join(ROOT, "docker-compose.yml"), "--project-directory", world.cwd];
  const { code, stderr } = await world.spawn(["docker-compose", ...project, ...flags, "config", ...output], { env });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  return JSON.parse(world.read("compose.json"));
}

/** The arguments of the final image's instructions of one kind. */
export function instructions(kind) {
  const image = fs
    .readFileSync(path.join(ROOT, "Dockerfile"), "utf8")
    .split(/^FROM /m)
    .at(-1);
  return image.match(new RegExp(`(?<=^${kind} ).*`, "gm"));
}

/** Like `docker compose run axe ARGS`. The config is in work/my-config, and a volume in data/ under its name. */
export async function runInContainer(world, args, { stdin, mounts = {} } = {}) {
  const { axe } = (await composeConfig(world, ["cli"])).services;
  const [uid, gid] = axe.user.split(":");
  const imageEnv = instructions("ENV").flatMap((line) => line.split(" ").map((pair) => pair.split("=")));
  const urls = Object.entries(world.env).filter(([name]) => name.endsWith("_BASE_URL"));
  const env = [["PATH", "/usr/local/bin:/usr/bin:/bin"], ...imageEnv, ...Object.entries(axe.environment), ...urls];
  const volumes = axe.volumes.map(({ type, source, target }) => {
    const folder = type === "bind" ? source : world.path("data", source);
    fs.mkdirSync(folder, { recursive: true });
    return ["--bind", folder, target];
  });

  const flags = [
    ["--unshare-user", "--uid", uid, "--gid", gid, "--unshare-pid", "--die-with-parent", "--clearenv"],
    axe.cap_drop.map((capability) => ["--cap-drop", capability]),
    ["/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64"].map((folder) => ["--ro-bind-try", folder, folder]),
    ["--proc", "/proc", "--dev", "/dev", "--ro-bind", BINARY, "/usr/local/bin/axe"],
    volumes,
    Object.entries(mounts).map(([target, source]) => ["--ro-bind", source, target]),
    axe.tmpfs.map((mount) => ["--tmpfs", mount.split(":")[0]]),
    axe.read_only ? ["--remount-ro", "/"] : [],
    env.filter(([, value]) => value !== null).map((pair) => ["--setenv", ...pair]),
    ["--chdir", ...instructions("WORKDIR")],
  ];
  return world.spawn(["bwrap", ...flags.flat(2), ...JSON.parse(instructions("ENTRYPOINT")[0]), ...args], { stdin });
}
