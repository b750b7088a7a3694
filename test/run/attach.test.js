import assert from "node:assert/strict";
import { assertAnswer, assertFailure } from "../support/assertions.js";
import { userOf } from "../support/mock-provider.js";
import { scenario } from "../support/world.js";

const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
const PDF = Buffer.from("%PDF-1.7\n\0");

scenario("images and PDFs go by their content, whatever their name", async (world) => {
  world.agent();
  world.write("work/shot.JPG", PNG);
  world.write("work/report", PDF);
  assertAnswer(await world.run(["-p", "Compare", "--attach", "shot.JPG", "--attach", "report"]), "ok");
  assert.equal(userOf(world.last), "Compare");
  assert.ok(world.last.raw.includes(`data:image/png;base64,${PNG.toString("base64")}`));
  assert.ok(world.last.raw.includes(`data:application/pdf;base64,${PDF.toString("base64")}`));
});

scenario("text goes inline after the message, from a file or a pipe", async (world) => {
  world.agent();
  world.write("work/logs/app.log", "\ufeffone\r\n");
  assertAnswer(await world.sh("axe run a -p Why --attach logs/app.log --attach <(echo two)"), "ok");
  assert.match(userOf(world.last), /^Why\n\n### logs\/app\.log\n```log\none\n```\n\n### \d+\n```\ntwo\n```$/);
});

scenario("a file of the wrong type is refused by name, before any request", async (world) => {
  world.agent();
  world.write("work/archive.zip", "PK\x03\x04\0");
  world.write("work/saved.png", "<html>Not found</html>");
  const attach = (file) => world.run(["--attach", file]);
  assertFailure(await attach("archive.zip"), 1, /archive\.zip: it is not a PNG, JPEG, GIF or WebP image, a PDF, or/);
  assertFailure(await attach("saved.png"), 1, /saved\.png: it is not a PNG file/);
  assertFailure(await attach("absent.txt"), 1, /absent\.txt: no such file/);
  assertFailure(await attach("."), 1, /it is a folder/);
  world.write("work/report.pdf", PDF);
  assertFailure(await world.run(["--attach", "report.pdf", "--model", "ollama/m"]), 1, /report\.pdf/);
  assert.equal(world.requests.length, 0);
});
