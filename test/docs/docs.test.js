import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { EXIT_CODES } from "../../src/core/errors.ts";
import { ROOT, scenario } from "../support/world.js";

const PAGES = [
  "README.md",
  "examples/README.md",
  ...fs.readdirSync(`${ROOT}/docs`).map((name) => `docs/${name}`),
].filter((page) => page.endsWith(".md"));
const read = (page) => fs.readFileSync(path.join(ROOT, page), "utf8");
const prose = (page) => read(page).replace(/^(`{3,})[\s\S]*?^\1/gm, "");

test("the generated reference pages are current", () => {
  execFileSync(process.execPath, ["--import=tsx", "scripts/reference.ts", "--check"], { cwd: ROOT, stdio: "pipe" });
});

test("every link leads to a file and a heading", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page;
      if (!fs.existsSync(path.join(ROOT, target))) return `${page}: ${link}`;
      return !anchor ||
        prose(target)
          .match(/^#+ .*/gm)
          .map(slug)
          .includes(anchor)
        ? []
        : `${page}: ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
});

test("the README lists every page", () => {
  const unlisted = PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`));
  assert.deepEqual(unlisted, []);
});

test("the documented exit codes are the program's", () => {
  for (const [kind, code] of Object.entries(EXIT_CODES)) {
    assert.match(read("docs/running.md"), new RegExp(`^\\| [\\d, ]*\\b${code}\\b.*\`${kind}\``, "m"));
  }
});

scenario("every whole agent file in the docs loads with no warning", async (world) => {
  const samples = PAGES.flatMap((page) => [...read(page).matchAll(/^```toml\n(name = [\s\S]*?)^```/gm)]);
  assert.ok(samples.length > 5);
  for (const [, toml] of samples) {
    const { code, stderr } = await world.axe(["agents", "show", world.write("sample.toml", toml)]);
    assert.deepEqual([code, stderr], [0, ""], toml);
  }
});
