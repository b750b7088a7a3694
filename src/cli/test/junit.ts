import type { Outcome } from "./run-test.ts";

/** The XML that CI systems read, with one suite for each agent. */
export function junitReport(outcomes: readonly Outcome[]): string {
  const suites = [...new Set(outcomes.map(({ agent }) => agent))].flatMap((agent) => {
    const own = outcomes.filter((outcome) => outcome.agent === agent);
    return [`  <testsuite name="${toXml(agent)}" ${totals(own)}>`, ...own.map(testCase), "  </testsuite>"];
  });
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites name="axe" ${totals(outcomes)}>`];
  return [...head, ...suites, "</testsuites>", ""].join("\n");
}

function testCase({ agent, name, model, isReplay, problems, ms }: Outcome): string {
  const title = model && !isReplay ? `${name} (${model})` : name;
  const opening = `    <testcase classname="${toXml(agent)}" name="${toXml(title)}" time="${ms / 1000}"`;
  if (problems.length === 0) return `${opening}/>`;
  const text = problems.join("\n");
  const failure = `<failure message="${toXml(text.split("\n", 1)[0] ?? "")}">${toXml(text)}</failure>`;
  return `${opening}>\n      ${failure}\n    </testcase>`;
}

function totals(outcomes: readonly Outcome[]): string {
  const failures = outcomes.filter(({ problems }) => problems.length > 0).length;
  const ms = outcomes.reduce((total, outcome) => total + outcome.ms, 0);
  return `tests="${outcomes.length}" failures="${failures}" errors="0" time="${ms / 1000}"`;
}

/** XML has no way to write most control characters, even escaped. */
function toXml(text: string): string {
  return text
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
    .replace(/[&<>"]/g, (special) => `&${{ "&": "amp", "<": "lt", ">": "gt" }[special] ?? "quot"};`);
}
