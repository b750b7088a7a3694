import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { SOURCE as PRICE_LIST } from "../src/cost/list/source.generated.ts";

export const NOTICES = "THIRD-PARTY-NOTICES.txt";

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license: string;
  readonly publish?: boolean;
}

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** The licence of each npm package that the modules come from, and of the price list. */
export function packageNotices(modules: readonly string[]): string {
  const folders = new Set(modules.flatMap((module) => PACKAGE_FOLDER.exec(module) ?? []));
  const notices = [...folders].map((folder) => noticeOf(JSON.parse(read(folder, "package.json")), [folder]));
  return [...notices, noticeOf(PRICE_LIST, ["src/cost/list"])].sort().join("");
}

/** The licence of the crate in each folder, but for axe's own. */
export function crateNotices(folders: readonly string[]): string {
  const notices = folders.map((folder) => {
    const manifest = parse(read(folder, "Cargo.toml")).package as unknown as Manifest;
    // QuickJS has no crate of its own: it is a folder in its bindings.
    return manifest.publish === false ? "" : noticeOf(manifest, [folder, join(folder, "quickjs")].filter(existsSync));
  });
  return notices.sort().join("");
}

function noticeOf({ name, version, license }: Manifest, folders: readonly string[]): string {
  const texts = folders
    .flatMap((folder) => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => read(entry.parentPath, entry.name).trim());
  return `${[`== ${name} ${version} (${license}) ==`, ...texts].join("\n\n")}\n\n`;
}

function read(folder: string, name: string): string {
  return readFileSync(join(folder, name), "utf8");
}
