// Writes dist/axe. Arguments go to `cargo build`, such as `--target x86_64-unknown-linux-musl`.
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { bundle } from "./bundle.ts";
import { crateNotices, NOTICES } from "./notices.ts";

interface CargoMessage {
  readonly executable?: string | null;
  readonly manifest_path?: string;
}

const CARGO = process.env.CARGO ?? "cargo";

need(CARGO, "Rust 1.88 or newer. Install it from https://rustup.rs.");
// On Windows, Rust finds Visual Studio's compiler without the PATH.
if (process.platform !== "win32" && !process.env.CC) {
  need("cc", "a C compiler. Install gcc or clang: `apt install build-essential`, or `xcode-select --install`.");
}

await bundle("dist/native", { globals: "src/host/native/globals/index.ts", main: "src/host/native/main.ts" });
const messages = compile();
for (const { executable } of messages) if (executable) copyToDist(executable);
const crates = new Set(messages.flatMap(({ manifest_path }) => (manifest_path ? dirname(manifest_path) : [])));
writeFileSync(join("dist", NOTICES), readFileSync(join("dist/native", NOTICES), "utf8") + crateNotices([...crates]));

function need(program: string, what: string): void {
  if (spawnSync(program, ["--version"]).status === 0) return;
  console.error(`Cannot run ${program}. The binary needs ${what}\nThe npm build (npm run build) needs only Node.`);
  process.exit(1);
}

function compile(): CargoMessage[] {
  // The example is the same shell without the bundle, for the contract suite.
  const flags = ["--release", "--locked", "--bins", "--examples", "--message-format=json-render-diagnostics"];
  const { status, stdout } = spawnSync(CARGO, ["build", ...flags, ...process.argv.slice(2)], {
    cwd: "native",
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  // Cargo has said what is wrong.
  if (status !== 0) process.exit(status ?? 1);
  return stdout.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
}

function copyToDist(executable: string): void {
  const copy = join("dist", basename(executable));
  // A program that is running cannot be overwritten, but it can be replaced.
  rmSync(copy, { force: true });
  copyFileSync(executable, copy);
}
