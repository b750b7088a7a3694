import fs from "node:fs";

export const MEMORY = "data/axe/memory/a.md";
export const ARCHIVE = `${MEMORY}.archive`;

export function entry(n) {
  const time = new Date(Date.UTC(2026, 0, 1, 0, 0, n)).toISOString().replace(".000", "");
  return `## ${time}\n**Task:** task-${n}\n**Result:** result-${n}\n\n`;
}

/** The entries numbered `first` to `last`. */
export function entries(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => entry(first + index)).join("");
}

export const withMemory = (keys = "") => `[memory]\nenabled = true\n${keys}`;
export const bytesOf = (world, file) => fs.readFileSync(world.path(file));
export const filesBeside = (world) => fs.readdirSync(world.path("data/axe/memory")).sort();
