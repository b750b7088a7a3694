// The kernel is the judge: a path that the guard passes is really used, in a tree of random links.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { createNodeHost } from "../../src/host/node/index.ts";
import { PathGuard } from "../../src/tools/guard/path-guard.ts";
import { snapshot } from "./support.js";

const NAMES = ["a", "b", "l", "m", "f", "..", "..", ".", "work", "work2", ".git", "hooks", "config", "axe"];
const pathsOf = (names, maxLength) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength }).map((parts) => parts.join("/"));
const links = fc.uniqueArray(
  fc.record({ at: fc.constantFrom("l", "m", "a/l", "a/b/m"), target: pathsOf(NAMES, 3), isAbsolute: fc.boolean() }),
  { selector: ({ at }) => at, minLength: 2 },
);
const requests = fc.array(pathsOf(NAMES, 4), { minLength: 40, maxLength: 40 });

function inTree(treeLinks, body) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "axe-test-")));
  // Deep enough that no chain of links and dots can climb out of the test's own folder.
  const base = path.join(root, "d/".repeat(20));
  const workdir = path.join(base, "work");
  const files = {
    "work/a/b/f": "in",
    "work/f": "in",
    "work/.git/hooks/f": "in",
    "work/.git/config": "in",
    "work2/f": "out",
    f: "out",
  };
  try {
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(base, file)), { recursive: true });
      fs.writeFileSync(path.join(base, file), text);
    }
    for (const { at, target, isAbsolute } of treeLinks)
      fs.symlinkSync(isAbsolute ? `${workdir}/${target}` : target, path.join(workdir, at));
    const host = { ...createNodeHost({ HOME: path.join(root, "home") }), cwd: () => workdir };
    const guard = new PathGuard(host, { workdir, sources: { folders: new Set(), files: new Set() } });
    body({ guard, root, workdir });
  } finally {
    fs.rmSync(root, { recursive: true });
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

test("no write that passes changes anything outside the workdir, in .git or in axe", () => {
  let writes = 0;
  const property = fc.property(links, requests, (treeLinks, given) =>
    inTree(treeLinks, ({ guard, root, workdir }) => {
      const closed = () => [
        snapshot(path.join(workdir, ".git")),
        fs.existsSync(path.join(workdir, "axe")),
        outside(snapshot(root)),
      ];
      const outside = ({ work, d, ...rest }) => ({ ...rest, d: d && outside(d) });
      const before = closed();
      for (const each of given) {
        attempt(() => {
          const file = guard.forWriting(each, workdir);
          fs.mkdirSync(path.dirname(file), { recursive: true });
          fs.writeFileSync(file, "written");
          writes += 1;
        });
      }
      assert.deepEqual(closed(), before);
    }),
  );
  fc.assert(property, { seed: 6, numRuns: 40 });
  assert.ok(writes > 300, `only ${writes} writes passed`);
});

test("a read passes exactly when the path and its target are in the workdir", () => {
  const counts = { passed: 0, refused: 0 };
  const property = fc.property(links, requests, (treeLinks, given) =>
    inTree(treeLinks, ({ guard, workdir }) => {
      const isInside = (full) => `${full}/`.startsWith(`${workdir}/`);
      for (const each of given) {
        const written = path.resolve(workdir, each);
        const real = attempt(() => fs.realpathSync.native(written));
        const passed = attempt(() => guard.forReading(each, workdir));
        if (real) assert.equal(passed, isInside(written) && isInside(real) ? real : undefined, each);
        else if (passed) assert.ok(isInside(attempt(() => fs.realpathSync.native(passed)) ?? passed), each);
        if (real) counts[passed ? "passed" : "refused"] += 1;
      }
    }),
  );
  fc.assert(property, { seed: 6, numRuns: 40 });
  assert.ok(counts.passed > 80 && counts.refused > 80, JSON.stringify(counts));
});

test("every spelling that some disk takes for a protected folder is refused", () => {
  const letter = (char) =>
    fc.tuple(fc.constantFrom(char, char.toUpperCase()), fc.constantFrom("", "", "\u200c", "\ufeff"));
  const ending = fc.constantFrom("", ".", " ", ". .", "::$INDEX_ALLOCATION");
  const spelling = fc.constantFrom(".git", "axe").chain((name) => fc.tuple(...[...name].map(letter), ending));
  inTree([], ({ guard, workdir }) => {
    const property = fc.property(spelling, (parts) => {
      assert.throws(() => guard.forWriting(`${parts.flat().join("")}/hooks/f`, workdir), /protected/);
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });
});
