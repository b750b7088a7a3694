import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { htmlToText } from "../../src/tools/web/html-text.ts";

const textOf = (html, enough = Infinity) => htmlToText(html, enough, new AbortController().signal);

test("a page keeps its headings, lists, links, tables and code", async () => {
  const html = `<!DOCTYPE html><html><head><title>Tea &amp; cake</title><style>p > a {}</style>
    <script>if (a < b) write("<p>no</p>")</script></head><body><!-- <p>no</p> -->
    <H2>Steps</H2><p>Boil   the
    <b>wa</b>ter &mdash; see <a href="/k?a=1&amp;b=2&copy=3"> kettles </a>or <a href="#top">the top</a>.<br>Wait.
    <ul><li><p>One</p><li><li><a href="/x"><img src="x.png" alt="Two"></a><a href="/empty"></a></ul>
    <table><tr><th>Tea<th>Minutes<tr><td>Green</td> <td>2</td></table>
    <pre>\r\n<code>if a &lt; b:\r\n    <i>pour</i>()\r\n</code></pre>
    <template><template></template>no</template><svg><style/></svg>Done`;
  const expected = [
    "Tea & cake",
    "## Steps",
    "Boil the water — see [kettles](/k?a=1&b=2&copy=3) or the top.\nWait.",
    "- One",
    "- [Two](/x)",
    "Tea | Minutes\nGreen | 2",
    "```\nif a < b:\n    pour()\n```",
    "Done",
  ];
  assert.equal(await textOf(html), expected.join("\n\n"));
});

test("broken markup loses no visible text", async () => {
  assert.equal(await textOf("</div></pre></script>a < b <a href=x>c<a href=y>d"), "a < b [c](x)[d](y)");
  for (const ending of ["<a href='", "<a /", "</p x", "<!--", "<script>x"])
    assert.equal(await textOf(`a${ending}`), "a");
});

test("markup that makes a tree builder quadratic is read to its end", async () => {
  const count = 200_000;
  for (const piece of ["<div>", "<b><i>", "</x>", "<a href=x>", "<li><ul>", "<table><td>", "<p a b c>", " "]) {
    assert.match(await textOf(`${piece.repeat(count)}${"</y>".repeat(count)}end`), /^(- )?\[?end(\]\(x\))?$/);
  }
});

test("conversion stops once there is enough text, or when told to", async () => {
  const html = "<p>word</p>".repeat(500_000);
  assert.ok((await textOf(html, 10_000)).length < 100_000);
  await assert.rejects(htmlToText(html, Infinity, AbortSignal.abort(new Error("stop"))), /stop/);
});

test("where the input is divided into steps makes no difference", async () => {
  const pieces = ["<p>", "</p>", "<pre>", "</pre>", "<a href='a&amp;b'>", "</a>", "<script>", "</script>", "<li>"];
  const piece = fc.constantFrom(...pieces, "&eacute;", "&#x1F600;", "😀", " ", "\r\n", "word", "<", "<!--", "-->");
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 12 }), fc.nat(40), async (parts, before) => {
    const padding = `<!--${"x".repeat(64 * 1024 - 7 - before)}-->`;
    assert.equal(await textOf(padding + parts.join("")), await textOf(parts.join("")));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
