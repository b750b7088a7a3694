import { codeOf, messageOf } from "../core/errors.ts";
import { tryParseJson } from "../core/json.ts";
import { abbreviate } from "../core/text.ts";
import { secretsInHeader, secretsInUrl, variablePrefix } from "./credentials.ts";
import { ProviderError, RETRY_HINT } from "./error.ts";
import { type Report, readErrorBody, readErrorValue, retryAfterMs } from "./error-body.ts";
import type { Connection } from "./exchange.ts";
import { Fault } from "./fault.ts";

interface Sent {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

const REJECTED = [400, 404, 413, 422];
const RETRIED = [408, 409, 429];

/** By what a rejection mentions. Models differ in the parameters that they take, and APIs in their names. */
const REMEDIES: [RegExp, string][] = [
  [
    /prompt is too long|input is too long|input token count|context.(length|window|limit|size)/i,
    "Send less, or use a model with a larger context.",
  ],
  [/temperature/i, "Change or remove params.temperature."],
  [/effort|thinking.?(level|budget)|think value/i, "Change or remove params.reasoning_effort."],
  [/max_?(completion_|output_?)?tokens/i, "Set params.max_tokens to what this model allows."],
];

const NETWORK_REASONS: Record<string, string> = {
  EAI_AGAIN: "its name could not be looked up",
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was closed before a reply",
  ENOTFOUND: "its name is not known",
  EPIPE: "the connection was closed before a reply",
  ETIMEDOUT: "the connection timed out",
};

/** Puts a failed exchange into words: the cause, the place and the fix. */
export function explain(error: unknown, connection: Connection, sent: Sent): ProviderError {
  const place = `${connection.target.provider} (${withoutQuery(sent.url)})`;
  const quote = (text: string): string => quoteSafely(text, connection, sent);
  if (!(error instanceof Fault)) return unreachable(error, place, connection, quote);

  const { facts } = error;
  const transient = (message: string): ProviderError => new ProviderError("provider", message, { retryable: true });
  switch (facts.type) {
    case "status": {
      const { status, headers } = facts.response;
      const report = readErrorBody(facts.text);
      const said = headers.location && status < 400 ? `a redirect to ${withoutQuery(headers.location)}` : report.text;
      return refused(`${place} answered ${status}`, { ...report, status, text: quote(said) }, connection, headers);
    }
    case "reported": {
      const report = readErrorValue(facts.error);
      return refused(`${place} reported an error`, { ...report, text: quote(report.text) }, connection, {});
    }
    case "unreadable": {
      const start = quote(tryParseJson(facts.text) ? facts.text : readErrorBody(facts.text).text);
      const fix = `Check that the base URL leads to an API of the kind "${connection.target.api}".`;
      return transient(`${sentence(`${place} sent a reply that cannot be read`, start)} ${fix}`);
    }
    case "cut":
      return transient(`the reply from ${place} was cut off before its end. ${RETRY_HINT}`);
    case "idle": {
      const message = `${place} was silent for ${connection.idleTimeoutMs} ms. Try again, or raise retry.idle_timeout_ms.`;
      return new ProviderError("timeout", message, { retryable: true });
    }
    case "too_large":
      return new ProviderError("limit", `the reply from ${place} is over the limit of 64 MiB. Set params.max_tokens.`);
  }
}

function refused(
  opening: string,
  report: Report,
  connection: Connection,
  headers: Readonly<Record<string, string | undefined>>,
): ProviderError {
  const { text, isQuota, isBadKey, status = 500 } = report;
  const wait = retryAfterMs(headers, connection.runtime.host.now()) ?? report.retryAfterMs;
  const isRejected = REJECTED.includes(status) && !isBadKey && !isQuota;
  const advice = headers["x-should-retry"];
  const mayPass = advice === "true" || (advice !== "false" && (status >= 500 || RETRIED.includes(status)));
  const retryable = mayPass && !isQuota && ![400, 401, 403].includes(status);
  const remedy = isRejected && REMEDIES.find(([mention]) => mention.test(text))?.[1];
  const fix = remedy || fixFor(isBadKey ? 401 : status, isQuota, wait, connection);
  const message = `${sentence(opening, text)} ${fix}`;
  const details = { status: report.status, retryable, retryAfterMs: wait, detail: text };
  return new ProviderError(isRejected ? "request" : "provider", message, details);
}

function fixFor(
  status: number,
  isQuota: boolean,
  waitMs: number | undefined,
  { target, key, sign }: Connection,
): string {
  if (isQuota || status === 402) return "The account's quota or credit is used up: check its billing.";
  if (status < 400) return "axe follows no redirect: set the base URL to the final address.";
  if (status === 401 || status === 403) {
    if (sign) return "Check the AWS credentials, and their access to this model.";
    if (!key) return `Set ${variablePrefix(target.provider)}_API_KEY.`;
    return `Check the key from ${key.place}, and its access to this model.`;
  }
  if (status === 404 && target.api === "ollama") return `Run "ollama pull ${target.model}", or check the base URL.`;
  if (status === 404 || status === 405) return `Check the model name "${target.model}" and the base URL.`;
  if (status === 407) return "Check the user name and password in the proxy's URL.";
  if (status === 413) return "Send less input.";
  if (REJECTED.includes(status)) return "Check the agent's model, params and input.";
  return waitMs ? `It asks for a pause of ${Math.ceil(waitMs / 1000)} s. ${RETRY_HINT}` : RETRY_HINT;
}

function unreachable(
  error: unknown,
  place: string,
  { proxy, target }: Connection,
  quote: (text: string) => string,
): ProviderError {
  const reason = NETWORK_REASONS[codeOf(error) ?? ""] ?? quote(messageOf(error));
  const opening = sentence(
    `cannot reach ${place}${proxy ? ` through the proxy at ${new URL(proxy).host}` : ""}`,
    reason,
  );
  if (/certificate/i.test(reason)) {
    return new ProviderError("provider", `${opening} To trust a private CA, set SSL_CERT_FILE to its PEM file.`);
  }
  const direct =
    target.provider === "ollama"
      ? 'Start it with "ollama serve", or set OLLAMA_HOST.'
      : "Check the network and the base URL.";
  const fix = proxy ? "Check the proxy, or list the host in NO_PROXY." : direct;
  return new ProviderError("provider", `${opening} ${fix}`, { retryable: true });
}

/** One short line, with no control characters and no credential. Masking comes first, so that no cut hides a match. */
function quoteSafely(text: string, { runtime, target, proxy }: Connection, sent: Sent): string {
  const credentials = [
    ...Object.entries(sent.headers).flatMap(([name, value]) => secretsInHeader(name, value)),
    ...[target.baseUrl.href, proxy ?? ""].flatMap(secretsInUrl),
  ];
  // `Secrets` leaves short values alone. Here they are masked where they stand as a word.
  const masked = credentials.filter(Boolean).reduce(
    (rest, secret) => {
      const pattern = secret.replace(
        /[^\w]/g,
        (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
      );
      return rest.replace(new RegExp(`(?<![A-Za-z0-9])${pattern}(?![A-Za-z0-9])`, "g"), "[redacted]");
    },
    runtime.secrets.redact(text.slice(0, 64 * 1024)),
  );
  return abbreviate(masked.replace(/[\s\p{Cc}]+/gu, " ").trim(), 500);
}

function sentence(opening: string, detail: string): string {
  const text = detail ? `${opening}: ${detail}` : opening;
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

function withoutQuery(url: string): string {
  return url.split("?", 1)[0] ?? "";
}
