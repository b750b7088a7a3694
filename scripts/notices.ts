import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Package {
  readonly name: string;
  readonly version: string;
  readonly license: string;
  readonly folder: string;
}

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** Writes the licence of each npm package that the modules come from. */
export function writeNotices(file: string, modules: readonly string[]): void {
  const folders = new Set(modules.flatMap((module) => PACKAGE_FOLDER.exec(module) ?? []));
  const describe = (folder: string): Package => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  });
  writeFileSync(file, noticesOf([...folders].map(describe)));
}

export function noticesOf(packages: readonly Package[]): string {
  return packages.map(noticeOf).sort().join("");
}

function noticeOf({ name, version, license, folder }: Package): string {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return `${[`== ${name} ${version} (${license}) ==`, ...texts].join("\n\n")}\n\n`;
}
