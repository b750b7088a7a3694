// The macOS profile as a value. Nothing here runs sandbox-exec.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createNodeHost } from "../../src/host/node/index.ts";
import { makePolicy } from "../../src/tools/sandbox/policy.ts";
import { seatbeltArguments } from "../../src/tools/sandbox/seatbelt.ts";
import { scenario } from "../support/world.js";
import { makeRepository } from "./support.js";

function render(world, { network = true, workdir = world.cwd } = {}) {
  const host = { ...createNodeHost({ HOME: world.env.HOME }), platform: "darwin", cwd: () => workdir };
  const agent = { workdir, spec: { shell: { network } }, sources: { folders: new Set(), files: new Set() } };
  const scratch = { root: world.path("s"), temp: world.path("s/tmp"), cache: world.path("s/cache") };
  const [flag, profile, ...rest] = seatbeltArguments(makePolicy(host, agent, [world.path("extra")], scratch));
  assert.deepEqual([flag, rest.pop()], ["-p", "--"]);
  return {
    profile,
    parameters: new Map(rest.filter((word) => word !== "-D").map((word) => /^(\w+)=(.*)/s.exec(word).slice(1))),
  };
}

/** Reads the statements about paths as the system does: the last one that matches decides. */
function allows({ profile, parameters }, operation, path) {
  let isAllowed = operation === "file-read-data";
  for (const [, verdict, names, filter, name] of profile.matchAll(
    /^\((allow|deny) ([^(]+) \((\w+) \(param "(\w+)"/gm,
  )) {
    const isNamed = names.split(" ").some((each) => operation.startsWith(each.replace("*", "")));
    const named = parameters.get(name);
    if (isNamed && (path === named || (filter === "subpath" && path.startsWith(`${named}/`))))
      isAllowed = verdict === "allow";
  }
  return isAllowed;
}

scenario("the profile gives each path the access that the policy means", async (world) => {
  makeRepository(world, "work");
  const rendered = render(world);
  assert.match(rendered.profile, /^\(version 1\)\n\(deny default\)\n\(allow file-read\* /);
  const expected = {
    "work/src/f": "rw",
    "work/.git/index": "rw",
    "extra/f": "rw",
    "s/tmp/f": "rw",
    "s/cache/f": "rw",
    "work/.git/config": "r",
    "work/.git/hooks/f": "r",
    "work/.git/commondir": "r",
    "work/axe/agents/a.toml": "r",
    "home/f": "r",
    "work2/f": "r",
    "home/.ssh/id": "",
    "home/Library/Keychains/login": "",
    "home/Library/Application Support/axe/config.toml": "",
  };
  const may = (operation, path) => allows(rendered, operation, world.path(path));
  for (const [path, access] of Object.entries(expected)) {
    assert.equal((may("file-read-data", path) ? "r" : "") + (may("file-write-data", path) ? "w" : ""), access, path);
  }
  assert.deepEqual(
    ["work", "work/.git", "work/src"].map((path) => may("file-write-unlink", path)),
    [false, false, true],
  );
});

scenario("the profile names the network only when it is allowed", async (world) => {
  assert.match(render(world).profile, /\(allow network-outbound \(remote ip /);
  assert.doesNotMatch(render(world, { network: false }).profile, /network|socket/);
});

scenario("a folder's name cannot alter the profile", async (world) => {
  const workdir = world.path('x")) (allow default) ;\n=\\');
  fs.mkdirSync(workdir);
  const rendered = render(world, { workdir });
  assert.ok(!rendered.profile.includes("allow default") && !rendered.profile.includes(world.root));
  assert.equal(rendered.profile.split("(").length, rendered.profile.split(")").length);
  assert.ok(allows(rendered, "file-write-data", `${workdir}/f`));
});
