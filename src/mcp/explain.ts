import { ProtocolError, SdkHttpError, SseError } from "@modelcontextprotocol/client";
import { codeOf, messageOf } from "../core/errors.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import type { Secrets } from "../core/secrets.ts";
import { abbreviate } from "../core/text.ts";

const CHECK_CREDENTIALS = "Check the credentials in its headers.";
const CHECK_ADDRESS = 'Check its url, and whether its transport is "sse" or "streamable-http".';

const FIXES: Record<string, string> = {
  200: CHECK_ADDRESS,
  401: CHECK_CREDENTIALS,
  403: CHECK_CREDENTIALS,
  404: CHECK_ADDRESS,
  405: CHECK_ADDRESS,
  CLIENT_HTTP_UNEXPECTED_CONTENT: CHECK_ADDRESS,
  ECONNREFUSED: "Start the server, or correct its url.",
  ENOTFOUND: "Correct its url.",
};

/** The cause of a failure in one line, then the fix where one is known. */
export function explain(error: unknown, secrets: Secrets): string {
  const status = statusOf(error);
  const said = secrets
    .redact(misshapen(error) ?? messageOf(error))
    .replace(/^(Error POSTing to endpoint|SSE error): ?/, "")
    .replace(/^Non-200 status code.*| \(redirectPolicy: .*/, "")
    .replace(/^undefined$/, "it closed its event stream");
  // A web page in place of an answer has nothing to add.
  const text = /^\s*<(!doctype|html)/i.test(said) ? "" : abbreviate(said, 1000).replace(/\s+/g, " ").trim();
  const cause = [status && `HTTP ${status}`, text].filter(Boolean).join(": ").replace(/\.?$/, ".");
  const fix = FIXES[status ?? codeOf(error) ?? ""];
  return fix ? `${cause} ${fix}` : cause;
}

/** For an answer of the wrong shape, the client's message is its validator's whole report, as JSON. */
function misshapen(error: unknown): string | undefined {
  if (error instanceof SyntaxError) return "its answer is not JSON";
  const report = error instanceof ProtocolError ? "" : messageOf(error).replace(/^Invalid result for \S+ /, "");
  const [issue] = [tryParseJson(report)].flat();
  if (!isObject(issue) || !Array.isArray(issue.path)) return undefined;
  const place = issue.path.length > 0 ? ` at ${issue.path.join(".")}` : "";
  return `its answer is not valid MCP${place} (${issue.message}). Update the server, or report this to its authors`;
}

/** The HTTP status behind a transport's error, if there was one. */
export function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof SseError ? error.code : undefined;
}
