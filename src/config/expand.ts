import { AxeError } from "../core/errors.ts";
import type { Host } from "../host/host.ts";

/** Expands a leading `~`, `$VAR` and `${VAR}` in a path. `place` names the key, for the error. */
export function expandPath(host: Host, path: string, place: () => string): string {
  const home = path === "~" || path.startsWith("~/") ? host.homeDir() : "";
  const rest = home ? path.slice(1) : path;
  if (!rest.includes("$")) return home + rest;
  const variables = /\$(?:\{(\w+)\}|([A-Za-z_]\w*))/g;
  return (
    home + rest.replace(variables, (_, braced?: string, bare?: string) => variable(host, braced ?? bare ?? "", place))
  );
}

/** Expands `${VAR}` in a header or an environment value, and tells `onValue` what went in. */
export function expandVariables(
  host: Host,
  text: string,
  place: () => string,
  onValue: (value: string) => void,
): string {
  return text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const value = variable(host, name, place);
    onValue(value);
    return value;
  });
}

function variable(host: Host, name: string, place: () => string): string {
  const value = host.env[name];
  if (value) return value;
  throw new AxeError("config", `${place()} uses the environment variable ${name}, which is unset or empty. Set it.`);
}
