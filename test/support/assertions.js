import assert from "node:assert/strict";

/** A good run: this answer on stdout, and nothing on stderr. */
export function assertAnswer({ code, stdout, stderr }, answer) {
  assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: answer, stderr: "" });
}

/** A failure: this exit code, nothing on stdout, and one message with no stack trace. */
export function assertFailure({ code, stdout, stderr }, expected, message) {
  assert.deepEqual({ code, stdout }, { code: expected, stdout: "" }, stderr);
  assert.match(stderr, message);
  assert.equal(stderr.match(/^axe: (?!warning)/gm)?.length, 1, stderr);
  assert.doesNotMatch(stderr, /^\s+at .*[:(]/m);
}
