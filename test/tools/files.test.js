import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { CANARY, scenario } from "../support/world.js";
import { FILE_TOOLS, git, makeRepository, runTurns, snapshot } from "./support.js";

const list = (path) => ["list_directory", { path }];
const read = (path, rest) => ["read_file", { path, ...rest }];
const write = (path, content = "x") => ["write_file", { path, content }];
const edit = (path, old_string, new_string, rest) => ["edit_file", { path, old_string, new_string, ...rest }];

/** The body also gets `use`, which makes its calls in one turn. */
function withFileTools(name, body) {
  scenario(name, (world) => {
    world.agent(FILE_TOOLS);
    return body(world, async (...calls) => (await runTurns(world, [calls])).results);
  });
}

withFileTools("list_directory sorts, marks folders, and keeps each name on one line", async (world, use) => {
  for (const name of ["b", "a/x", ".hidden", "Z", "two\nlines"]) world.write(`work/${name}`, "");
  fs.mkdirSync(world.path("work/empty"));
  assert.deepEqual(await use(list("."), list("empty"), list("b"), list("none")), [
    '.hidden\nZ\na/\nb\nempty/\n"two\\nlines"',
    "[the folder is empty]",
    "cannot list b: it is not a folder",
    "cannot list none: no such folder",
  ]);
});

withFileTools("list_directory announces a cut", async (world, use) => {
  for (let index = 0; index < 700; index += 1) world.write(`work/${String(index).padStart(199, "0")}`, "");
  assert.match((await use(list(".")))[0], /0654\n\[truncated: these are the first 655 of 700 names\]$/);
});

withFileTools("read_file numbers lines and pages through them", async (world, use) => {
  world.write("work/f", "a\n\nc\n");
  world.write("work/empty", "");
  assert.deepEqual(
    await use(
      read("f"),
      read("f", { offset: "2", limit: "1" }),
      read("f", { offset: 3, limit: null }),
      read("f", { offset: 4 }),
      read("empty"),
    ),
    [
      "1: a\n2: \n3: c",
      "2: \n[truncated: the file goes on. Continue with offset 3]",
      "3: c",
      "cannot read f: offset 4 is past its end. It has 3 lines",
      "[the file is empty]",
    ],
  );
});

withFileTools("read_file gives the same lines with a BOM, CRLF or no last newline", async (world, use) => {
  const texts = ["é\n世\n", "\uFEFFé\n世\n", "é\r\n世\r\n", "\uFEFFé\r\n世"];
  for (const [index, text] of texts.entries()) world.write(`work/${index}`, text);
  assert.deepEqual(
    await use(...texts.map((_, index) => read(String(index)))),
    texts.map(() => "1: é\n2: 世"),
  );
});

withFileTools("read_file is capped in lines and in bytes, and says where to go on", async (world, use) => {
  world.write("work/many", "x\n".repeat(1_000_000));
  world.write("work/wide", `${"y".repeat(999)}\n`.repeat(200));
  world.write("work/long", `${"世".repeat(100_000)}\nnext\n`);
  const [many, last, wide, long, next] = await use(
    read("many"),
    read("many", { offset: 1_000_000 }),
    read("wide"),
    read("long"),
    read("long", { offset: 2 }),
  );
  assert.match(many, /\n2000: x\n\[truncated: .* offset 2001\]$/);
  assert.match(wide, /\n131: y{999}\n\[truncated: .* offset 132\]$/);
  assert.match(long, /^1: 世{43690}\n\[truncated: line 1 is longer than 128 KiB.* offset 2\]$/);
  assert.deepEqual([last, next], ["1000000: x", "2: next"]);
});

withFileTools("what is not a text file is refused, and a pipe blocks nothing", async (world, use) => {
  world.write("work/binary", Buffer.from([1, 0, 2]));
  execFileSync("mkfifo", [world.path("work/pipe")]);
  fs.symlinkSync("loop", world.path("work/loop"));
  assert.deepEqual(
    await use(
      read("binary"),
      read("."),
      read("none"),
      read("pipe"),
      write("pipe"),
      edit("pipe", "a", "b"),
      read("loop"),
      write("binary/x"),
      write("new/"),
    ),
    [
      "cannot read binary: it is a binary file, or text that is not UTF-8",
      "cannot read .: it is a folder",
      "cannot read none: no such file",
      ...["read", "write", "edit"].map((verb) => `cannot ${verb} pipe: it is a pipe, a socket or a device`),
      "cannot read loop: its links form a loop",
      "cannot write binary/x: part of the path is not a folder",
      "cannot write new/: that is the name of a folder",
    ],
  );
});

withFileTools("a bad parameter is named", async (world, use) => {
  world.write("work/f", "a a");
  assert.deepEqual(
    await use(
      read(undefined),
      read(["f"]),
      read("f", { offset: -1 }),
      write("f", {}),
      edit("f", "", "b"),
      edit("f", "a"),
      edit("f", "a", "b", { replace_all: "maybe" }),
    ),
    [
      'the parameter "path" is required',
      'the parameter "path" must be a string, not ["f"]',
      'cannot read f: the parameter "offset" must be a whole number, zero or more, not -1',
      'cannot write f: the parameter "content" must be a string, not {}',
      'cannot edit f: the parameter "old_string" must not be empty',
      'cannot edit f: the parameter "new_string" is required',
      'cannot edit f: the parameter "replace_all" must be true or false, not "maybe"',
    ],
  );
  assert.equal(world.read("work/f"), "a a");
});

withFileTools("write_file makes parents, keeps a mode and a link, and leaves no draft", async (world, use) => {
  world.write("work/script", "old", 0o751);
  world.write("work/locked", "old", 0o444);
  fs.symlinkSync("script", world.path("work/link"));
  assert.deepEqual(
    await use(write("a/b/c", "世"), ["write_file", { path: "empty" }], write("link", "new"), write("locked")),
    [
      "wrote 3 bytes to a/b/c",
      "wrote 0 bytes to empty",
      "wrote 3 bytes to link",
      "cannot write locked: the file is read-only",
    ],
  );
  assert.deepEqual(snapshot(world.cwd), {
    a: { b: { c: "世" } },
    empty: "",
    link: "-> script",
    locked: "old",
    script: "new",
  });
  assert.equal(fs.statSync(world.path("work/script")).mode & 0o777, 0o751);
});

withFileTools("write_file without content does not empty a file", async (world, use) => {
  for (const name of ["kept", "emptied"]) world.write(`work/${name}`, "old");
  assert.deepEqual(await use(["write_file", { path: "kept", contents: "new" }], write("emptied", "")), [
    'cannot write kept: the parameter "content" is required',
    "wrote 0 bytes to emptied",
  ]);
  assert.deepEqual(snapshot(world.cwd), { emptied: "", kept: "old" });
});

withFileTools("edit_file does not choose between two matches that overlap", async (world, use) => {
  for (const [name, end] of Object.entries({ lf: "\n", crlf: "\r\n" })) {
    world.write(`work/${name}`, `}${end}`.repeat(3));
    const [result] = await use(edit(name, "}\n}\n", "x"));
    assert.equal(result, `cannot edit ${name}: old_string occurs in places that overlap. Add the text around it`);
    assert.equal(world.read(`work/${name}`), `}${end}`.repeat(3));
  }
});

withFileTools("write_file does not change a file outside through a hard link", async (world, use) => {
  fs.linkSync(world.write("outside", "old"), world.path("work/f"));
  await use(write("f", "new"));
  assert.deepEqual([world.read("work/f"), world.read("outside")], ["new", "old"]);
});

withFileTools("edit_file is literal, wants one match, and keeps call order", async (world, use) => {
  world.write("work/f", "a.* b b");
  assert.deepEqual(
    await use(
      edit("f", ".*", "$& $$"),
      edit("f", "z", "y"),
      edit("f", "b", "c"),
      edit("f", "b", "c", { replace_all: "true" }),
      edit("f", " c c", ""),
    ),
    [
      "replaced 1 occurrence(s) in f",
      "cannot edit f: old_string was not found. It must match exactly, spaces included",
      "cannot edit f: old_string occurs 2 times. Add the text around it, or set replace_all",
      "replaced 2 occurrence(s) in f",
      "replaced 1 occurrence(s) in f",
    ],
  );
  assert.equal(world.read("work/f"), "a$& $$");
});

withFileTools("edit_file keeps a BOM and line ends, and refuses other encodings", async (world, use) => {
  const latin1 = Buffer.from("a\xe9", "latin1");
  for (const [name, content] of Object.entries({ crlf: "\uFEFFa\r\nb\r\nc", mixed: "x\ny\r\na\r\nb\n", latin1 }))
    world.write(`work/${name}`, content);
  const results = await use(edit("crlf", "a\nb", "A\n\nB"), edit("mixed", "a\nb", "A"), edit("latin1", "a", "b"));
  assert.deepEqual([world.read("work/crlf"), world.read("work/mixed")], ["\uFEFFA\r\n\r\nB\r\nc", "x\ny\r\nA\n"]);
  assert.equal(results[2], "cannot edit latin1: it is not UTF-8 text, and an edit would damage it");
  assert.deepEqual(fs.readFileSync(world.path("work/latin1")), latin1);
});

withFileTools("edit_file takes CRLF for LF in a file that has only LF", async (world, use) => {
  world.write("work/f", "a\nb\nc\n");
  await use(edit("f", "a\r\nb", "A\r\nB"));
  assert.equal(world.read("work/f"), "A\nB\nc\n");
});

withFileTools("edit_file refuses a file or a result over the limit", async (world, use) => {
  fs.truncateSync(world.write("work/huge", ""), 2 ** 26 + 1);
  world.write("work/f", "a".repeat(100_000));
  assert.deepEqual(await use(edit("huge", "a", "b"), edit("f", "a", "b".repeat(1000), { replace_all: true })), [
    "cannot edit huge: it is over the limit of 64 MiB",
    "cannot edit f: the result would be over the limit of 64 MiB",
  ]);
});

withFileTools("nothing outside the workdir is read, listed, changed or made", async (world, use) => {
  const secret = world.write("work-other/secret", "hidden");
  const links = { file: secret, folder: "../work-other", dangling: "../work-other/new" };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, world.path("work", name));
  const paths = [
    secret,
    "../work-other/secret",
    "new/../../work-other/secret",
    "file",
    "folder",
    "folder/secret",
    "folder/new/f",
    "dangling",
  ];
  const results = await use(
    ...paths.flatMap((path) => [list(path), read(path), write(path), edit(path, "hidden", "x")]),
  );
  for (const result of results) assert.match(result, /^cannot .*: (absolute paths|it is outside|a link leads outside)/);
  assert.deepEqual(snapshot(world.path("work-other")), { secret: "hidden" });
  assert.deepEqual(fs.readdirSync(world.cwd).sort(), Object.keys(links).sort());
});

withFileTools("what git or axe would run is readable and not writable", async (world, use) => {
  makeRepository(world, "work");
  git(world, "work", "config", "core.hooksPath", ".husky/_");
  git(world, "work", "config", "include.path", "../team.gitconfig");
  fs.symlinkSync(".git", world.path("work/alias"));
  fs.symlinkSync("../../scripts/push", world.path("work/.git/hooks/pre-push"));
  const before = snapshot(world.cwd);
  const paths = [
    ".git/config",
    ".git/hooks/pre-commit",
    ".GIT/hooks/x",
    "alias/config",
    "sub/.git/config",
    "sub/.git",
    ".husky/pre-commit",
    "team.gitconfig",
    "scripts/push",
    "axe/agents/a.toml",
    "Axe/skills/s/SKILL.md",
  ];
  for (const result of await use(...paths.map((path) => write(path)))) assert.match(result, /it is protected/);
  assert.deepEqual(snapshot(world.cwd), before);
  const allowed = await use(
    read(".git/config"),
    write(".git/COMMIT_EDITMSG"),
    write(".gitignore"),
    write("axes/x"),
    write("scripts/other"),
  );
  for (const result of allowed) assert.match(result, /^(1: \[core\]|wrote)/);
});

scenario("with the agent's folder as the workdir, only its file is protected", async (world) => {
  world.agent(FILE_TOOLS, { folder: "work" });
  const { results } = await runTurns(world, [[write("a.toml"), write("notes")]], ["--agents-dir", "."]);
  assert.match(results.join("\n"), /^cannot write a.toml: it is protected.*\nwrote 1 bytes to notes$/);
});

scenario("credential stores are closed even inside the workdir, and a key in another file is masked", async (world) => {
  world.agent(FILE_TOOLS);
  for (const file of ["home/.ssh/id", "config/axe/config.toml"]) world.write(file, `# ${CANARY}\n`);
  world.write("work/.env", `KEY=${world.env.ANTHROPIC_API_KEY}`);
  const calls = [
    read("work/.env"),
    read("home/.ssh/id"),
    list("home/.ssh"),
    write("home/.ssh/authorized_keys"),
    read("config/axe/config.toml"),
  ];
  const [masked, ...refused] = (await runTurns(world, [calls], ["--workdir", world.root])).results;
  assert.equal(masked, "1: KEY=[redacted]");
  for (const result of refused) assert.match(result, /it may hold credentials$/);
});

withFileTools(
  "a skill's folder can be read, by its path or relatively, and not left or written",
  async (world, use) => {
    world.agent(`${FILE_TOOLS}\nskill = "s"`);
    world.write("config/axe/skills/s/SKILL.md", "See references/a.md.");
    const reference = world.write("config/axe/skills/s/references/a.md", "reference");
    fs.symlinkSync(world.write("outside", "hidden"), world.path("config/axe/skills/s/link"));
    const [absolute, relative, ...refused] = await use(
      read(reference),
      read("references/a.md"),
      write(reference),
      read("link"),
      read(`${reference}/../../../../agents/a.toml`),
    );
    assert.deepEqual([absolute, relative], ["1: reference", "1: reference"]);
    for (const result of refused) assert.match(result, /absolute paths|a link leads outside/);
  },
);
