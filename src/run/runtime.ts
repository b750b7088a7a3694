import { loadSettings } from "../config/settings.ts";
import type { Warn } from "../core/events.ts";
import type { Runtime } from "../core/run.ts";
import type { Secrets } from "../core/secrets.ts";
import type { Host } from "../host/host.ts";
import { registerKnownSecrets } from "../providers/credentials.ts";

/** Reads `config.toml`, and learns the credentials that must never be shown. */
export function openRuntime({ host, secrets, warn }: { host: Host; secrets: Secrets; warn: Warn }): Runtime {
  const runtime = { host, secrets, settings: loadSettings(host, warn) };
  registerKnownSecrets(runtime);
  return runtime;
}
