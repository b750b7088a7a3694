import { AxeError } from "../../core/errors.ts";
import { isObject, tryParseJson } from "../../core/json.ts";
import type { Runtime } from "../../core/run.ts";
import { isHeaderSafe } from "../credentials.ts";
import { readProfile } from "./profile.ts";

export interface AwsCredentials {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken: string;
}

type Source = (signal: AbortSignal) => Promise<AwsCredentials>;

/** Renewing this early leaves time for the request to arrive. */
const EXPIRY_MARGIN_MS = 60_000;

/** The variables, else the profile's keys, else its `credential_process`. It starts nothing until the source is read. */
export function findAwsCredentials(runtime: Runtime): Source {
  const { env } = runtime.host;
  if (env.AWS_ACCESS_KEY_ID && env.AWS_SECRET_ACCESS_KEY) {
    const values = [env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN];
    const credentials = accept(runtime, values, "the AWS_* variables");
    return async () => credentials;
  }
  const { name, files, values } = readProfile(runtime.host);
  const place = `the AWS profile "${name}" in ${files.join(" or ")}`;
  // Its own keys, if it has any, are not those of the role.
  if (!values.has("role_arn") && values.has("aws_access_key_id")) {
    const keys = ["aws_access_key_id", "aws_secret_access_key", "aws_session_token"].map((key) => values.get(key));
    const credentials = accept(runtime, keys, place);
    return async () => credentials;
  }
  const command = values.get("credential_process");
  if (command) return (signal) => askProcess(runtime, command, `credential_process of ${place}`, signal);

  if (["role_arn", "sso_session", "sso_start_url"].some((key) => values.has(key))) {
    const fix = `Run eval "$(aws configure export-credentials --format env)" first.`;
    throw new AxeError("config", `${place} uses a role or single sign-on, which axe cannot do itself. ${fix}`);
  }
  const fix = `Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_BEARER_TOKEN_BEDROCK, or add keys to ${place}.`;
  throw new AxeError("config", `no AWS credentials for bedrock. ${fix}`);
}

async function askProcess(
  runtime: Runtime,
  command: string,
  place: string,
  signal: AbortSignal,
): Promise<AwsCredentials> {
  const { askCommand } = await import("../credential-command.ts");
  const fieldsOf = (output: string): Record<string, unknown> => {
    const json = tryParseJson(output);
    return isObject(json) ? json : {};
  };
  const expiry = (output: string): number | undefined => {
    const { Expiration } = fieldsOf(output);
    return (typeof Expiration === "string" && Date.parse(Expiration) - EXPIRY_MARGIN_MS) || undefined;
  };
  const fields = fieldsOf(await askCommand(runtime, { command, place, expiry }, signal));
  return accept(runtime, [fields.AccessKeyId, fields.SecretAccessKey, fields.SessionToken], `the output of ${place}`);
}

function accept({ secrets }: Runtime, values: unknown[], place: string): AwsCredentials {
  const texts = values.map((value) => (typeof value === "string" ? value.trim() : ""));
  const [accessKeyId, secretAccessKey, sessionToken = ""] = texts;
  secrets.add(secretAccessKey);
  secrets.add(sessionToken);
  if (accessKeyId && secretAccessKey && texts.every(isHeaderSafe))
    return { accessKeyId, secretAccessKey, sessionToken };
  throw new AxeError("config", `${place} must give an access key id and a secret access key, each one line of ASCII.`);
}
