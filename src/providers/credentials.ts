import type { Runtime } from "../core/run.ts";

const SECRET_VARIABLE = /_API_KEY$|^AWS_(SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK)$/;
const URL_VARIABLE = /^(https?_proxy|all_proxy|AXE_\w+_BASE_URL|OLLAMA_HOST)$/i;
const SECRET_NAME = /auth|key|token|secret|password|cookie|credential|^sig/i;

/** Masks the credentials of providers that this run does not use too, since a tool may come across them. */
export function registerKnownSecrets({ host, settings, secrets }: Runtime): void {
  const found: (string | undefined)[] = [];
  for (const name of Object.keys(host.env)) {
    if (SECRET_VARIABLE.test(name)) found.push(host.env[name]);
    else if (URL_VARIABLE.test(name)) found.push(...secretsInUrl(host.env[name] ?? ""));
  }
  for (const { api_key, base_url = "", headers = {} } of Object.values(settings.providers)) {
    found.push(api_key, ...secretsInUrl(base_url));
    for (const [name, value] of Object.entries(headers)) {
      if (!value.includes("${")) found.push(...secretsInHeader(name, value));
    }
  }
  for (const secret of found) secrets.add(secret);
}

/** The credential without its scheme, such as `Bearer`, because that is how a server would quote it. */
export function secretsInHeader(name: string, value: string): string[] {
  return SECRET_NAME.test(name) ? [value.trim().replace(/^[A-Za-z]+ +/, "")] : [];
}

/** Its password, and query values with names such as `key`, each as written and as meant. */
export function secretsInUrl(url: string): string[] {
  const userInfo = /^(?:\w+:\/\/)?([^/]*)@/.exec(url.trim())?.[1];
  const found = userInfo ? [userInfo.slice(userInfo.indexOf(":") + 1)] : [];
  for (const pair of url.split(/[?&]/).slice(1)) {
    const equals = pair.indexOf("=");
    if (equals > 0 && SECRET_NAME.test(pair.slice(0, equals))) found.push(pair.slice(equals + 1));
  }
  return found.flatMap((secret) => [secret, decodeUserInfo(secret)]);
}

/** A `%` that starts no escape stands for itself. */
export function decodeUserInfo(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function isHeaderSafe(value: string): boolean {
  return !/[^ -~]/.test(value);
}

/** `my-llm` reads `MY_LLM_API_KEY` and `AXE_MY_LLM_BASE_URL`. */
export function variablePrefix(provider: string): string {
  return provider.toUpperCase().replace(/\W/g, "_");
}
