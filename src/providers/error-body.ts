import { isObject } from "../core/json.ts";
import { parseShallowJson } from "./shallow-json.ts";

/** What a provider said about a failure. */
export interface Report {
  readonly text: string;
  /** The HTTP status that it names or stands for. */
  readonly status?: number;
  /** Waiting will not help. */
  readonly isQuota: boolean;
  /** Google says so with status 400. */
  readonly isBadKey?: boolean;
  readonly retryAfterMs?: number;
}

const QUOTA_CODES =
  /insufficient_quota|credit_balance_exhausted|(spend|usage|billing_hard)_limit_(reached|exceeded)|(Usage|Monthly)LimitError|CreditsError|"quotaId":"[^"]{0,200}PerDay/;
/** These have no code of their own, and Anthropic's come with status 400. */
const QUOTA_WORDS =
  /credit balance is too low|reached your specified (workspace )?API usage limits|insufficient balance|too many tokens per day/i;

/** Errors inside a stream have a type in place of a status. */
const STATUS_OF_TYPE: [RegExp, number][] = [
  [/rate_?limit|throttl/i, 429],
  [/authentication|invalid_api_key/i, 401],
  [/billing_error/i, 402],
  [/permission|accessDenied/i, 403],
  [/not_found_error/i, 404],
  [/invalid_(request|prompt)|validation|context_length|image|_policy|data_residency/i, 400],
];

/** Reads JSON in any vendor's shape, a gateway's HTML page, or plain text. */
export function readErrorBody(body: string): Report {
  const json = parseShallowJson(body);
  const value = Array.isArray(json) ? json[0] : json;
  if (isObject(value)) return readErrorValue(isObject(value.error) ? value.error : value);
  const start = body.slice(0, 4096);
  if (!/^\s*<(!doctype|html|head|body|h1|!--)/i.test(start)) return { text: body, isQuota: false };
  const title = /<(?:title|h1)[^>]*>([^<]+)</i.exec(start)?.[1]?.trim();
  return { text: title ? `an HTML page titled "${title}"` : "an HTML page", isQuota: false };
}

export function readErrorValue(error: unknown): Report {
  const fields = isObject(error) ? error : { message: error };
  const json = JSON.stringify(fields);
  const labels = [fields.code, fields.type, fields.status].filter((label) => isText(label) && label !== "error");
  const message =
    [fields.message, fields.Message, fields.error, fields.detail].find(isText) ?? (json === "{}" ? "" : json);
  // OpenRouter's own message is only "Provider returned error".
  const upstream = isObject(fields.metadata) && isText(fields.metadata.raw) ? `: ${fields.metadata.raw}` : "";
  const named = [fields.code, fields.status].map((code) => (typeof code === "object" ? 0 : Number(code)));
  const delay = /"retryDelay":"([\d.]+)s"/.exec(json)?.[1];
  return {
    text: `${message}${upstream}${labels.length > 0 ? ` (${labels[0]})` : ""}`,
    status:
      named.find((code) => code >= 400 && code < 600) ?? STATUS_OF_TYPE.find(([type]) => type.test(labels.join()))?.[1],
    isQuota: QUOTA_CODES.test(json) || QUOTA_WORDS.test(message),
    isBadKey: json.includes('"API_KEY_INVALID"'),
    retryAfterMs: Number(delay) * 1000 || undefined,
  };
}

export function retryAfterMs(headers: Readonly<Record<string, string | undefined>>, now: number): number | undefined {
  const after = headers["retry-after"] ?? "";
  const asDate = /[a-z]/i.test(after) ? Math.max(0, Date.parse(after) - now) : Number.NaN;
  const readings = [Number.parseFloat(headers["retry-after-ms"] ?? ""), asDate, Number.parseFloat(after) * 1000];
  const ms = readings.find((reading) => reading >= 0 && reading < Infinity);
  return ms === undefined ? undefined : Math.ceil(ms);
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
