import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { createPaths } from "../../src/host/native/paths.ts";

const PLATFORMS = {
  posix: { cwd: "/home/me", roots: ["", "/"], separators: ["/", "//"], names: ["a\\b", "C:"] },
  win32: {
    cwd: "C:\\home\\me",
    roots: ["", "\\", "C:\\", "c:/", "D:\\", "\\\\server\\share\\"],
    separators: ["\\", "/", "\\\\"],
    names: [],
  },
};

for (const [platform, { cwd, roots, separators, names }] of Object.entries(PLATFORMS)) {
  const ours = createPaths(platform === "win32", () => cwd);
  const nodes = path[platform];
  const name = fc.constantFrom("a", "A", "home", "me", "b.c", ".", "..", "...", "é ", ...names);
  const step = fc.tuple(name, fc.constantFrom(...separators)).map((pair) => pair.join(""));
  const anyPath = fc
    .tuple(fc.constantFrom(...roots), fc.array(step, { maxLength: 4 }), fc.option(name, { nil: "", freq: 2 }))
    .map((parts) => parts.flat().join(""));

  test(`the binary's paths mean what node:path's do on ${platform}`, () => {
    const agrees = (a, b) => {
      for (const method of ["dirname", "isAbsolute"]) assert.equal(ours[method](a), nodes[method](a), method);
      // Node takes the name of a share for a folder in these two.
      if (!`${a} ${b}`.includes("server")) {
        assert.equal(ours.basename(a), nodes.basename(a), "basename");
        assert.equal(ours.relative(a, b), nodes.relative(nodes.resolve(cwd, a), nodes.resolve(cwd, b)), "relative");
      }
      assert.equal(ours.join(a, b), nodes.join(a, b), "join");
      assert.equal(ours.resolve(a, b), nodes.resolve(cwd, a, b), "resolve");
    };
    fc.assert(fc.property(anyPath, anyPath, agrees), { seed: 1, numRuns: 2000 });
  });
}
