import { toHex } from "../../core/bytes.ts";
import type { Runtime } from "../../core/run.ts";
import type { Codec, Data } from "../../host/host.ts";
import { type AwsCredentials, findAwsCredentials } from "./credentials.ts";
import { escapeSegment } from "./escape.ts";

/** Gives the headers that prove who sent a POST. */
export type Signer = (url: string, body: Data, signal: AbortSignal) => Promise<Record<string, string>>;

const ALGORITHM = "AWS4-HMAC-SHA256";

/** Fails at once if there are no credentials. */
export async function openSigner(runtime: Runtime, region: string, signal: AbortSignal): Promise<Signer> {
  const { host } = runtime;
  const readCredentials = findAwsCredentials(runtime);
  await readCredentials(signal);
  return async (url, body, requestSignal) =>
    signV4(host.codec, await readCredentials(requestSignal), { url: new URL(url), body, region, time: host.now() });
}

/** Signature Version 4. */
function signV4(
  codec: Codec,
  { accessKeyId, secretAccessKey, sessionToken }: AwsCredentials,
  { url, body, region, time }: { url: URL; body: Data; region: string; time: number },
): Record<string, string> {
  const hash = (data: Data): string => toHex(codec.sha256(data));
  const stamp = new Date(time).toISOString().replace(/[-:]|\.\d+/g, "");
  const added = { "x-amz-date": stamp, ...(sessionToken && { "x-amz-security-token": sessionToken }) };
  // In alphabetical order.
  const signed = Object.entries({ host: url.host, ...added });
  const names = signed.map(([name]) => name).join(";");

  // The path is already escaped, and AWS escapes it once more.
  const path = url.pathname.split("/").map(escapeSegment).join("/").replace(/\/+/g, "/");
  const pairs = [...url.searchParams].map((pair) => pair.map(escapeSegment).join("\0"));
  const query = pairs.sort().join("&").replaceAll("\0", "=");
  const canonical = ["POST", path, query, ...signed.map((header) => header.join(":")), "", names, hash(body)].join(
    "\n",
  );

  const scope = [stamp.slice(0, 8), region, "bedrock", "aws4_request"];
  const key = scope.reduce<Data>((parent, part) => codec.hmacSha256(parent, part), `AWS4${secretAccessKey}`);
  const signature = toHex(codec.hmacSha256(key, [ALGORITHM, stamp, scope.join("/"), hash(canonical)].join("\n")));
  const credential = [accessKeyId, ...scope].join("/");
  return {
    ...added,
    authorization: `${ALGORITHM} Credential=${credential}, SignedHeaders=${names}, Signature=${signature}`,
  };
}
