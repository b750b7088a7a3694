import { configFile } from "../config/folders.ts";
import { AxeError } from "../core/errors.ts";
import type { Runtime } from "../core/run.ts";
import { isHeaderSafe, variablePrefix } from "./credentials.ts";
import type { Target } from "./target.ts";

export interface KeySource {
  /** Where the user set it, for messages. */
  readonly place: string;
  /** A command's key is asked for again once it is old, so that short-lived tokens work in long runs. */
  read(signal: AbortSignal): Promise<string>;
}

/** Undefined for a provider that needs no key and has none. It starts nothing. */
export function findKey(runtime: Runtime, { provider, vendor, settings }: Target): KeySource | undefined {
  const { host } = runtime;
  const standard = `${variablePrefix(provider)}_API_KEY`;
  const section = `under [providers.${provider}] in ${configFile(host)}`;
  const sources = [vendor.keyVariable ?? standard, standard].map((name) => ({ place: name, value: host.env[name] }));
  sources.push({ place: `api_key ${section}`, value: settings.api_key });

  const given = sources.find(({ value }) => value?.trim());
  if (given?.value) {
    const key = accept(runtime, given.value, given.place);
    return { place: given.place, read: async () => key };
  }
  const command = settings.api_key_command?.trim();
  if (command) {
    const place = `api_key_command ${section}`;
    const read = async (signal: AbortSignal): Promise<string> => {
      const { askCommand } = await import("./credential-command.ts");
      const output = await askCommand(runtime, { command, place }, signal);
      // Password managers print notes under the secret.
      return accept(runtime, output.split("\n", 1)[0] ?? "", `the output of ${place}`);
    };
    return { place, read };
  }
  if (vendor.keyIsOptional) return undefined;
  throw new AxeError(
    "config",
    `no API key for ${provider}. Set ${vendor.keyVariable ?? standard}, or api_key ${section}.`,
  );
}

function accept({ secrets }: Runtime, value: string, place: string): string {
  const key = value.trim();
  secrets.add(key);
  if (isHeaderSafe(key)) return key;
  throw new AxeError("config", `${place} holds a line break or a character outside ASCII. Copy the key again.`);
}
