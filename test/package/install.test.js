import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { AXE, needs, onPath, ROOT, scenario } from "../support/world.js";

const SCRIPT = path.join(ROOT, "install.sh");
const WITH_CURL = needs("curl", onPath("curl"));
const INSTALLED = "home/.local/bin/axe";
const ARCHIVE = "axe-linux-x64.tar.gz";

/** Serves a release on loopback, with an archive for each platform that the release workflow names. */
async function publish(world, program = `#!/bin/sh\nexec '${AXE.join("' '")}' "$@"\n`) {
  world.write("staging/axe", program, 0o755);
  assert.equal((await world.spawn(["tar", "-czf", "../archive", "axe"], { cwd: world.path("staging") })).code, 0);
  const archive = fs.readFileSync(world.path("archive"));
  const platforms = fs
    .readFileSync(path.join(ROOT, ".github/workflows/release.yml"), "utf8")
    .match(/(?<=platform: )[\w-]+/g);
  const files = Object.fromEntries(platforms.map((platform) => [`axe-${platform}.tar.gz`, archive]));
  const sum = createHash("sha256").update(archive).digest("hex");
  files.SHA256SUMS = Object.keys(files)
    .map((name) => `${sum}  ${name}\n`)
    .join("");
  const asked = [];
  const url = await world.serve((request, response) => {
    const name = request.url.replace("/v2/", "");
    asked.push(name);
    response.writeHead(name in files ? 200 : 404).end(files[name]);
  });
  return { url: `${url}/v2`, files, asked };
}

function install(world, args, { system = "Linux", processor = "x86_64", env } = {}) {
  world.write("bin/uname", `#!/bin/sh\nif [ "$1" = -s ]; then echo ${system}; else echo ${processor}; fi\n`, 0o755);
  return world.spawn(["sh", SCRIPT, ...args], { env: { PATH: pathOf(world), ...env } });
}

/** Without the folders that hold an axe, since the developer may have installed one. */
function pathOf(world) {
  const folders = world.env.PATH.split(":").filter((folder) => !fs.existsSync(path.join(folder, "axe")));
  return [world.path("bin"), ...folders].join(":");
}

scenario("install.sh replaces an older axe with one that runs an agent", WITH_CURL, async (world) => {
  const { url } = await publish(world, process.env.AXE_BINARY && fs.readFileSync(AXE[0]));
  world.write(INSTALLED, "older");
  const { code, stdout, stderr } = await install(world, [url]);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  assert.match(stdout, /^Installed axe version \d.*\nAdd .*\.local\/bin to your PATH\.\n$/);
  assert.deepEqual(fs.readdirSync(world.path("home/.local/bin")), ["axe"]);
  world.agent();
  assert.equal((await world.spawn([world.path(INSTALLED), "run", "a"])).stdout, "ok");
});

scenario(
  "install.sh picks each machine's archive",
  needs("curl and shasum", onPath("curl") && onPath("shasum")),
  async (world) => {
    const { url, asked } = await publish(world);
    for (const [system, processor, archive] of [
      ["Linux", "x86_64", ARCHIVE],
      ["Linux", "aarch64", "axe-linux-arm64.tar.gz"],
      ["Darwin", "x86_64", "axe-macos-x64.tar.gz"],
      ["Darwin", "arm64", "axe-macos-arm64.tar.gz"],
    ]) {
      const { code, stderr } = await install(world, [`${url}/`], { system, processor });
      assert.equal(code, 0, stderr);
      assert.equal(asked.at(-1), archive);
    }
  },
);

scenario("install.sh takes a folder with spaces, and checksums as Windows writes them", WITH_CURL, async (world) => {
  const { url, files } = await publish(world);
  files.SHA256SUMS = files.SHA256SUMS.replace(/(\w+) {2}(.*)/g, (_, sum, name) => `${sum.toUpperCase()} *${name}\r`);
  const { code, stderr } = await install(world, [url], { env: { AXE_INSTALL_DIR: world.path("my tools") } });
  assert.equal(code, 0, stderr);
  assert.ok(world.exists("my tools/axe"));
});

scenario("install.sh takes a release from a folder on this disk", async (world) => {
  const { files } = await publish(world);
  for (const name of [ARCHIVE, "SHA256SUMS"]) world.write(`work/my release/${name}`, files[name]);
  const { code, stderr } = await install(world, ["my release"]);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  assert.ok(world.exists(INSTALLED));
});

scenario("install.sh speaks of the PATH only when it leads to no axe or to another", WITH_CURL, async (world) => {
  const { url } = await publish(world);
  const folder = world.path("work/tools");
  const env = { AXE_INSTALL_DIR: "tools/", PATH: `${pathOf(world)}:${folder}` };
  const lines = async () => (await install(world, [url], { env })).stdout.trimEnd().split("\n");
  assert.deepEqual(
    (await lines()).map((line) => line.split(" as ")[1]),
    [`${folder}/axe`],
  );
  const other = world.write("bin/axe", "#!/bin/sh\n", 0o755);
  assert.equal((await lines())[1], `The axe on your PATH is another one, ${other}. Remove it, or put ${folder} first.`);
});

const FAULTS = [
  { what: "a changed archive", files: { [ARCHIVE]: "changed" }, error: /does not match its checksum/ },
  { what: "a page in place of the checksums", files: { SHA256SUMS: "<html>" }, error: /does not list axe-linux-x64/ },
  { what: "a release that is not there", args: (url) => [`${url}0`], error: /cannot download .*v20\/SHA256SUMS/ },
  { what: "a program that does not run", program: "#!/bin/sh\nexit 126\n", error: /does not run on this machine/ },
  { what: "an unknown processor", processor: "riscv64", error: /no binary for riscv64/ },
  { what: "an unknown system", system: "FreeBSD", error: /not FreeBSD/ },
  { what: "a folder that cannot be made", env: { AXE_INSTALL_DIR: "/dev/null/bin" }, error: /Set AXE_INSTALL_DIR/ },
  { what: "no release", args: () => [], error: /give the URL or the path of a release/ },
  { what: "a flag for a release", args: () => ["--help"], error: /give the URL or the path of a release/ },
  { what: "a folder that holds no release", args: () => ["."], error: /cannot read \.\/SHA256SUMS/ },
];

for (const { what, files, program, error, args = (url) => [url], ...machine } of FAULTS) {
  scenario(`install.sh keeps the older axe, given ${what}`, WITH_CURL, async (world) => {
    const release = await publish(world, program);
    Object.assign(release.files, files);
    world.write(INSTALLED, "older");
    const { code, stdout, stderr } = await install(world, args(release.url), machine);
    assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
    assert.match(stderr, error);
    assert.deepEqual(fs.readdirSync(world.path("home/.local/bin")), ["axe"]);
    assert.equal(world.read(INSTALLED), "older");
  });
}
