// Runs every test/**/*.test.js, or those under the given paths. Node 20's runner takes no globs.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, normalize } from "node:path";

const wanted = process.argv.slice(2).map(normalize);
const files = readdirSync("test", { recursive: true, encoding: "utf8" })
  .map((file) => join("test", file))
  .filter((file) => file.endsWith(".test.js") && (wanted.length === 0 || wanted.some((path) => file.startsWith(path))))
  .sort();
if (files.length === 0) throw new Error(`no test file under ${wanted.join(", ")}`);

const flags = ["--import=tsx", "--test", "--test-reporter=spec", "--test-concurrency=3", "--test-timeout=600000"];
process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: "inherit" }).status ?? 1;
