// Installs the locked dependencies when they are missing or out of date. It is JavaScript because it runs before them.
import { execSync } from "node:child_process";
import { lstatSync, statSync } from "node:fs";

const modified = (file) => statSync(new URL(`../${file}`, import.meta.url), { throwIfNoEntry: false })?.mtimeMs ?? 0;
// A linked node_modules belongs to another checkout, and `npm ci` would empty it.
const isShared = lstatSync(new URL("../node_modules", import.meta.url), { throwIfNoEntry: false })?.isSymbolicLink();

// While npm prepares a git URL for a global install, it links to a clone that it then deletes, and reports success.
const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global, npm_config_install_links } = process.env;
if (gitUrl && npm_config_global === "true" && npm_config_install_links !== "true") {
  console.error("axe: npm cannot install a git URL globally without --install-links. Add that flag.");
  process.exit(1);
}

if (!isShared && modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  // --ignore-scripts also keeps this package's own `prepare` from building twice.
  // A global install, or `npm pack --dry-run`, hands its own flag down to this npm.
  // npm would warn that a part of the MCP conformance suite wants Node 22, which concerns that suite alone.
  const flags = "--include=dev --ignore-scripts --no-global --no-dry-run --no-audit --no-fund --loglevel=error";
  console.error("Installing the build tools...");
  execSync(`npm ci ${flags}`, { cwd: new URL("..", import.meta.url), stdio: ["ignore", 2, 2] });
}
