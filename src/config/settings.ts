import * as v from "valibot";
import type { Warn } from "../core/events.ts";
import type { Host } from "../host/host.ts";
import { amount, flag, mapOf, oneOf, table, text } from "./fields.ts";
import { configFile } from "./folders.ts";
import { readToml } from "./toml.ts";
import { validate } from "./validate.ts";

const provider = table({
  api_key: v.optional(text),
  api_key_command: v.optional(text),
  base_url: v.optional(text),
  api: v.optional(oneOf(["openai-chat", "openai-responses", "anthropic", "gemini", "ollama"])),
  headers: v.optional(mapOf(text)),
  region: v.optional(text),
  referer: v.optional(text),
  title: v.optional(text),
  categories: v.optional(text),
});

/** Dollars per million tokens. TOML has `inf`, which would make a cost that no cap can be compared with. */
const rate = v.pipe(amount, v.finite("must be a finite number"));
const price = table({
  input: rate,
  output: rate,
  cache_read: v.optional(rate),
  cache_write: v.optional(rate),
});

const settingsSchema = table({
  providers: v.optional(mapOf(provider), {}),
  prices: v.optional(mapOf(price), {}),
  log: v.optional(table({ enabled: v.optional(flag, true) }), {}),
});

/** `config.toml`. Its provider names and the keys of `prices` are in lower case. */
export type Settings = v.InferOutput<typeof settingsSchema>;
export type ProviderSettings = v.InferOutput<typeof provider>;
export type Price = v.InferOutput<typeof price>;

export function loadSettings(host: Host, warn: Warn): Settings {
  const file = configFile(host);
  if (!host.fs.stat(file)) return { providers: {}, prices: {}, log: { enabled: true } };
  const settings = validate(settingsSchema, readToml(host, file), warn).value;
  return { ...settings, providers: lowerKeys(settings.providers), prices: lowerKeys(settings.prices) };
}

function lowerKeys<Value>(entries: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(entries).map(([key, value]) => [key.toLowerCase(), value]));
}
