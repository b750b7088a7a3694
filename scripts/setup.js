// Installs the locked dependencies when they are missing or out of date. It is JavaScript because it runs before them.
import { execSync } from "node:child_process";
import { lstatSync, statSync } from "node:fs";

const modified = (file) => statSync(new URL(`../${file}`, import.meta.url), { throwIfNoEntry: false })?.mtimeMs ?? 0;
// A linked node_modules belongs to another checkout, and `npm ci` would empty it.
const isShared = lstatSync(new URL("../node_modules", import.meta.url), { throwIfNoEntry: false })?.isSymbolicLink();

if (!isShared && modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  // --ignore-scripts also keeps this package's own `prepare` from building twice.
  execSync("npm ci --include=dev --ignore-scripts", { cwd: new URL("..", import.meta.url), stdio: ["ignore", 2, 2] });
}
