import { configFile } from "../config/folders.ts";
import type { ProviderSettings, Settings } from "../config/settings.ts";
import { AxeError } from "../core/errors.ts";
import type { Runtime } from "../core/run.ts";
import { didYouMean } from "../core/suggest.ts";
import { baseUrlOf } from "./base-url.ts";
import { variablePrefix } from "./credentials.ts";
import { headersOf } from "./headers.ts";
import { parseModelId } from "./model-id.ts";
import { type Api, CUSTOM_VENDOR, VENDORS, type Vendor } from "./vendors.ts";

/** Where a model string leads, as far as the environment and `config.toml` say. */
export interface Target {
  readonly provider: string;
  readonly model: string;
  readonly vendor: Vendor;
  readonly settings: ProviderSettings;
  readonly api: Api;
  readonly baseUrl: URL;
  /** The user's own, with names in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  /** Bedrock's. Empty elsewhere. */
  readonly region: string;
}

const targets = new WeakMap<Settings, Map<string, Target>>();

/** The runs of a batch share one reading of `config.toml`, and so the answer. */
export function resolveTarget(runtime: Runtime, modelId: string): Target {
  const known = targets.get(runtime.settings) ?? new Map<string, Target>();
  const target = known.get(modelId) ?? workOutTarget(runtime, modelId);
  targets.set(runtime.settings, known.set(modelId, target));
  return target;
}

function workOutTarget(runtime: Runtime, modelId: string): Target {
  const { provider, model } = parseModelId(modelId);
  const { providers } = runtime.settings;
  const settings = Object.hasOwn(providers, provider) ? providers[provider] : undefined;
  const isDefined = settings || runtime.host.env[`AXE_${variablePrefix(provider)}_BASE_URL`];
  const vendor = VENDORS.get(provider) ?? (isDefined ? CUSTOM_VENDOR : undefined);
  if (!vendor) throw unknownProvider(runtime, provider);

  const region = provider === "bedrock" ? regionOf(runtime, settings?.region) : "";
  const baseUrl = baseUrlOf(runtime.host, provider, settings?.base_url, vendor.baseUrl?.replace("{region}", region));
  const api = settings?.api ?? (typeof vendor.api === "string" ? vendor.api : vendor.api(model, baseUrl));
  const headers = headersOf(runtime, provider, settings ?? {}, baseUrl);
  return { provider, model, vendor, settings: settings ?? {}, api, baseUrl, headers, region };
}

function unknownProvider({ host, settings }: Runtime, provider: string): AxeError {
  const known = [...new Set([...VENDORS.keys(), ...Object.keys(settings.providers)])];
  const hint = provider === "gemini" ? ' Did you mean "google"?' : didYouMean(provider, known);
  const fix = `Use one of ${known.join(", ")}, or add [providers.${provider}] with a base_url to ${configFile(host)}.`;
  return new AxeError("usage", `unknown provider "${provider}".${hint} ${fix}`);
}

function regionOf({ host }: Runtime, configured: string | undefined): string {
  const { AWS_REGION, AWS_DEFAULT_REGION, AXE_BEDROCK_REGION } = host.env;
  const region = (AWS_REGION || AWS_DEFAULT_REGION || AXE_BEDROCK_REGION || configured)?.trim().toLowerCase();
  // It becomes part of a host name.
  if (region && /^[a-z0-9-]+$/.test(region)) return region;
  const fault = region ? `"${region}" is not an AWS region` : "bedrock needs a region";
  const fix = `Set AWS_REGION to one such as us-east-1, or region under [providers.bedrock] in ${configFile(host)}.`;
  throw new AxeError("config", `${fault}. ${fix}`);
}
