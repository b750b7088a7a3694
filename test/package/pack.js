// Packs and installs the npm package. Packing builds, so it happens in a copy: other tests are using dist/.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../support/world.js";

const NOT_SOURCE = [".git", "dist", "native", "node_modules"];

/** Gives a project, outside the checkout, that has installed the tarball from `npm pack`. */
export async function projectWithPackage(world) {
  const tarball = await pack(world);
  const project = path.dirname(world.write("project/package.json", '{ "private": true, "type": "module" }'));
  await npm(world, ["install", tarball], project);
  return project;
}

/** Gives the tarball's path. */
export async function pack(world) {
  const source = copySource(world);
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(source, "node_modules"));
  await npm(world, ["pack", "--pack-destination", world.root], source);
  return world.path(fs.readdirSync(world.root).find((name) => name.endsWith(".tgz")));
}

/** Gives a folder with the checkout's files as they are now, and nothing built or installed. */
export function copySource(world) {
  const filter = (file) => !NOT_SOURCE.includes(path.relative(ROOT, file)) && path.basename(file) !== "node_modules";
  fs.cpSync(ROOT, world.path("source"), { recursive: true, filter });
  return world.path("source");
}

/** Runs npm offline, on the user's own cache, which has all that this checkout has installed. */
export async function npm(world, args, cwd) {
  const env = { ...process.env, npm_config_offline: "true", npm_config_audit: "false" };
  // `npm test` leaves these, and they would lead back to the checkout.
  for (const name of ["npm_config_local_prefix", "npm_package_json", "INIT_CWD"]) env[name] = undefined;
  const { code, stdout, stderr } = await world.spawn(["npm", ...args], { cwd, env });
  const hint = stderr.includes("ENOTCACHED") ? "npm's cache was emptied. Fill it with: npm ci\n" : "";
  assert.equal(code, 0, hint + stdout + stderr);
}
