import assert from "node:assert/strict";
import fs from "node:fs";
import { contract } from "./support/contract.js";

contract("files are written, appended to, cut and read in ranges", async ({ world, call }) => {
  const reads = await call(({ host: { fs } }) => {
    const read = (range) => new TextDecoder().decode(fs.read("a", range));
    fs.write("a", "a longer first text");
    fs.write("a", "héllo", { durable: true });
    fs.append("a", new Uint8Array([0, 32, 119, 0]).subarray(1, 3));
    const ranges = [undefined, { length: 3 }, { offset: 3, length: 2 }, { offset: 7, length: Infinity }];
    const texts = [...ranges, { offset: 99, length: 1 }].map(read);
    fs.truncate("a", 1);
    fs.write("lone", "a\ud800b\udc00\ud83d\ude00한");
    return [...texts, read()];
  });
  assert.deepEqual(reads, ["héllo w", "hé", "ll", "w", "", "h"]);
  assert.deepEqual(fs.readFileSync(world.path("work/lone")), Buffer.from("a\ufffdb\ufffd😀한"));
});

contract("stat tells kind, size, mode and time", async ({ world, call }) => {
  fs.utimesSync(world.write("work/old", "abc", 0o640), 1, 1234.5);
  fs.symlinkSync("old", world.path("work/link"));
  const found = await call(({ host: { fs } }) => {
    fs.makeFolder("x/y", 0o700);
    fs.makeFolder("x/y");
    fs.append("x/secret", "", { mode: 0o600 });
    fs.write("x/script", "");
    fs.chmod("x/script", 0o751);
    return {
      file: fs.stat("link"),
      kinds: [fs.lstat("link").kind, fs.stat("x").kind, fs.stat("/dev/null").kind],
      modes: ["x", "x/y", "x/secret", "x/script"].map((path) => fs.stat(path).mode),
      missing: [fs.stat("none"), fs.stat("old/below"), fs.lstat("")].map(String),
      link: [fs.readLink("link"), fs.realPath("x/../link")],
    };
  });
  assert.deepEqual(found, {
    file: { kind: "file", size: 3, mode: 0o640, modifiedMs: 1234500 },
    kinds: ["link", "folder", "other"],
    modes: [0o700, 0o700, 0o600, 0o751],
    missing: ["undefined", "undefined", "undefined"],
    link: ["old", world.path("work/old")],
  });
});

contract("failures carry their POSIX names", async ({ world, call }) => {
  world.write("work/folder/file", "");
  fs.symlinkSync("loop", world.path("work/loop"));
  const wrong = await call(async ({ host: { fs }, failureOf }) => {
    const cases = [
      ["ENOENT", () => fs.read("none")],
      ["ENOENT", () => fs.write("none/a", "")],
      ["ENOENT", () => fs.rename("none", "b")],
      ["ENOENT", () => fs.realPath("none")],
      ["EISDIR", () => fs.read("folder")],
      ["EISDIR", () => fs.write("folder", "")],
      ["EEXIST", () => fs.write("loop", "", { exclusive: true })],
      ["EEXIST", () => fs.append("folder/file", "", { exclusive: true })],
      ["EEXIST", () => fs.makeFolder("folder/file")],
      ["ENOTDIR", () => fs.makeFolder("folder/file/a")],
      ["ENOTDIR", () => fs.list("folder/file")],
      ["ENOTEMPTY", () => fs.removeEmptyFolder("folder")],
      ["ELOOP", () => fs.stat("loop")],
      ["EINVAL", () => fs.readLink("folder")],
      ["ENAMETOOLONG", () => fs.write("a".repeat(300), "")],
    ];
    const codes = await Promise.all(cases.map(([, work]) => failureOf(work)));
    return cases.flatMap(([code, work], index) => (codes[index] === code ? [] : `${work}: ${codes[index]}`));
  });
  assert.deepEqual(wrong, []);
});

contract("remove takes a whole folder, but nothing that a link leads to", async ({ world, call }) => {
  world.write("work/kept/file", "");
  world.write("work/tree/a/b", "");
  for (const link of ["work/link", "work/tree/link"]) fs.symlinkSync(world.path("work/kept"), world.path(link));
  await call(({ host }) => ["tree", "link", "none"].forEach(host.fs.remove));
  assert.deepEqual(fs.readdirSync(world.cwd, { recursive: true }), ["kept", "kept/file"]);
});

contract("walk keeps to its depth, and enters no link or skipped folder", async ({ world, call }) => {
  for (const file of ["top", "a/mid", "a/b/deep", "a/.git/config", ".git/config"]) world.write(`work/${file}`, "");
  fs.symlinkSync("a", world.path("work/link"));
  const found = await call(({ host: { fs } }) => {
    const walk = (root, maxDepth) =>
      Object.values(fs.walk(root, { maxDepth, skip: [".git"] })).map((all) => all.sort());
    const list = fs.list(".").map(({ name, kind }) => `${name} ${kind}`);
    return [walk(".", 1), walk(".", 2)[0], walk(".", Infinity)[0], walk("none", 9), list.sort()];
  });
  assert.deepEqual(found, [
    [["top"], ["link"]],
    ["a/mid", "top"],
    ["a/b/deep", "a/mid", "top"],
    [[], []],
    [".git folder", "a folder", "link link", "top file"],
  ]);
});

contract("bytes that are not UTF-8 in an argument, a variable or a name become U+FFFD", async ({ world, words }) => {
  const command = words(({ host, terminal }) => [terminal.args[2], host.env.ODD, host.fs.list(".")[0].name]);
  const line = `odd=$(printf 'a\\377'); touch "$odd" || touch 'a\ufffd'; ODD=$odd "$@" "$odd"`;
  assert.deepEqual((await world.spawn(["sh", "-c", line, "sh", ...command])).json, Array(3).fill("a\ufffd"));
});

contract("a pipe is read by its name, and a write past the size limit is an error", async ({ world, words }) => {
  const command = words(async ({ host: { fs }, failureOf }) => [
    fs.read("/dev/stdin", { length: 100_000 }).length,
    await failureOf(() => fs.write("big", "x".repeat(100_000))),
  ]);
  const { json } = await world.spawn(["sh", "-c", 'ulimit -f 8; yes | "$@"', "sh", ...command]);
  assert.deepEqual(json, [100_000, "EFBIG"]);
});
