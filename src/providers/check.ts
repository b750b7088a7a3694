import { AxeError } from "../core/errors.ts";
import type { Finding, Runtime } from "../core/run.ts";
import { proxyFor } from "../net/proxy.ts";
import { findAwsCredentials } from "./aws/credentials.ts";
import { findKey } from "./key.ts";
import { resolveTarget } from "./target.ts";

/** What would keep a run from reaching a model. It starts and contacts nothing. */
export async function checkProvider(runtime: Runtime, modelId: string): Promise<Finding[]> {
  try {
    const target = resolveTarget(runtime, modelId);
    const { baseUrl, provider } = target;
    const key = findKey(runtime, target);
    if (target.api === "bedrock" && !key) findAwsCredentials(runtime);
    await proxyFor(baseUrl.href, runtime.host.env);

    const isLocal = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(baseUrl.hostname);
    if (!key || isLocal || baseUrl.protocol === "https:") return [];
    return [{ level: "warning", message: `the key for ${provider} goes to ${baseUrl.origin} unencrypted. Use https.` }];
  } catch (error) {
    if (error instanceof AxeError) return [{ level: "error", message: error.message }];
    throw error;
  }
}
