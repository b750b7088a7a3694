import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { Secrets } from "../../src/core/secrets.ts";
import { createNodeHost } from "../../src/host/node/index.ts";
import { entryStarts, formatEntry } from "../../src/memory/format.ts";
import { readTail } from "../../src/memory/tail.ts";
import { takeSnapshot, trim } from "../../src/memory/trim.ts";
import { entries, entry } from "./support.js";

const host = createNodeHost();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "axe-test-"));
const file = path.join(folder, "a.md");
after(() => fs.rmSync(folder, { recursive: true }));

const format = (task, result, secrets = new Secrets()) => formatEntry(0, { task, result }, secrets);
const HEADING = "## 2026-01-01T00:00:00Z";
const PIECES = [HEADING, HEADING, "\n", "\n", "\r", "\r\n", "\u2028", "\ufeff", " ", "#", "\\", "\0", "😀", "\ud83d"];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...PIECES, "x".repeat(975)), fc.string({ unit: "binary" })), { maxLength: 12 })
  .map((pieces) => pieces.join(""));

test("no task or answer adds an entry, or hides one", () => {
  const property = fc.property(fc.array(fc.tuple(hostile, hostile)), (runs) => {
    const written = runs.map(([task, result]) => Buffer.from(format(task, result)));
    const offsets = written.map((_, index) => Buffer.concat(written.slice(0, index)).length);
    assert.deepEqual(entryStarts(Buffer.concat(written)), offsets);
    for (const text of written.map(String)) {
      assert.match(text, /^## \S+\n\*\*Task:\*\* .+\n\*\*Result:\*\* /);
      assert.equal(text.match(/^\s*#+\s*2026-01-01/gm), null);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test("reading from the end gives what reading it all would", () => {
  const sizes = fc.array(fc.oneof(fc.nat(50), fc.nat(9000), fc.integer({ min: 32_700, max: 32_730 })), {
    maxLength: 30,
  });
  const property = fc.property(sizes, fc.integer({ min: 1, max: 32 }), fc.nat(32), (lengths, lastN, maxEntries) => {
    const all = lengths.map((length, n) => `${entry(n)}${"é".repeat(length / 2)} ${HEADING}\n`);
    fs.writeFileSync(file, `notes\n${all.join("")}`);
    const expected = { text: all.slice(-lastN).join("").trim(), isFull: maxEntries > 0 && all.length >= maxEntries };
    assert.deepEqual(readTail(host, file, lastN, maxEntries), expected);
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});

test("a trim puts every byte in the memory or in the archive", async () => {
  const note = fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from([...bytes, 10]));
  const notes = fc.array(note, { minLength: 4, maxLength: 9 });
  const property = fc.asyncProperty(note, notes, fc.integer({ min: 1, max: 3 }), async (top, between, keep) => {
    const all = between.map((bytes, n) => Buffer.concat([Buffer.from(entry(n)), bytes]));
    fs.writeFileSync(file, Buffer.concat([top, ...all]));
    fs.rmSync(`${file}.archive`, { force: true });
    await trim(host, takeSnapshot(host, file), keep, new AbortController().signal);
    assert.deepEqual(fs.readFileSync(file), Buffer.concat([top, ...all.slice(-keep)]));
    assert.deepEqual(fs.readFileSync(`${file}.archive`), Buffer.concat(all.slice(0, -keep)));
  });
  await fc.assert(property, { seed: 8, numRuns: 40 });
});

test("fields are cut at 1,000 characters, never inside one, and empty is (none)", () => {
  const [whole, head] = ["😀".repeat(1000), "## 1970-01-01T00:00:00Z\n"];
  assert.equal(format(whole, `${whole}!`), `${head}**Task:** ${whole}\n**Result:** ${whole}...\n\n`);
  assert.equal(format("", " \n"), `${head}**Task:** (none)\n**Result:** (none)\n\n`);
  assert.equal(format("a\r\nb\n", "a\r\n## b"), `${head}**Task:** a b\n**Result:** a\n## b\n\n`);
});

test("no part of a secret is stored, wherever a cut falls", () => {
  const secrets = new Secrets();
  const secret = `KEY${"k".repeat(2000)}`;
  secrets.add(secret);
  for (const text of [`${"x".repeat(995)}${secret}`, secret.repeat(100)]) {
    assert.doesNotMatch(format(text, text, secrets), /KEY|kk/);
  }
});

test("a huge task is not searched whole", (t) => {
  const secrets = new Secrets();
  const redact = t.mock.method(secrets, "redact");
  assert.match(format("x".repeat(50 * 2 ** 20), "ok", secrets), / x{1000}\.\.\.\n/);
  assert.equal(Math.max(...redact.mock.calls.map((call) => call.arguments[0].length)), 64 * 1024);
});

test("little of 100,000 entries is read, whatever max_entries is", () => {
  fs.writeFileSync(file, entries(1, 100_000));
  for (const [maxEntries, isFull] of [
    [0, false],
    [1000, true],
    [50_000, true],
    [200_000, false],
  ]) {
    let total = 0;
    const read = (...args) => {
      const bytes = host.fs.read(...args);
      total += bytes.length;
      return bytes;
    };
    const tail = readTail({ ...host, fs: { ...host.fs, read } }, file, 10, maxEntries);
    assert.deepEqual(tail, { text: entries(99_991, 100_000).trim(), isFull });
    assert.ok(total < 200_000, `${total} bytes were read`);
  }
});

test("a gc between finding the size and reading is noticed", () => {
  fs.writeFileSync(file, entries(1, 2000));
  const read = (name, range) => {
    if (range.offset > 0) fs.writeFileSync(file, entries(1991, 2000));
    return host.fs.read(name, range);
  };
  assert.equal(readTail({ ...host, fs: { ...host.fs, read } }, file, 1, 0).text, entry(2000).trim());
});
