// Writes dist/axe. Arguments go to `cargo build`, such as `--target x86_64-unknown-linux-musl`.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { bundle } from "./bundle.ts";

interface CargoMessage {
  readonly executable?: string | null;
}

await bundle("dist/native", { globals: "src/host/native/globals/index.ts", main: "src/host/native/main.ts" });

// The example is the same shell without the bundle, for the contract suite.
const flags = ["--release", "--locked", "--bins", "--examples", "--message-format=json-render-diagnostics"];
const messages = execFileSync(process.env.CARGO ?? "cargo", ["build", ...flags, ...process.argv.slice(2)], {
  cwd: "native",
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
  maxBuffer: Number.POSITIVE_INFINITY,
});

for (const line of messages.trim().split("\n")) {
  const { executable }: CargoMessage = JSON.parse(line);
  if (!executable) continue;
  const copy = join("dist", basename(executable));
  // A program that is running cannot be overwritten, but it can be replaced.
  rmSync(copy, { force: true });
  copyFileSync(executable, copy);
}
