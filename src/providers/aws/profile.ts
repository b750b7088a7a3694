import { AxeError, reasonOf } from "../../core/errors.ts";
import { MIB } from "../../core/limits.ts";
import { decodeText } from "../../core/text.ts";
import type { Host } from "../../host/host.ts";

export interface Profile {
  readonly name: string;
  /** Where it was looked for. */
  readonly files: string[];
  /** Keys in lower case. */
  readonly values: ReadonlyMap<string, string>;
}

/** The current profile, from the AWS CLI's two files. `credentials` wins over `config`. */
export function readProfile(host: Host): Profile {
  const name = host.env.AWS_PROFILE?.trim() || "default";
  const locate = (given: string | undefined, standard: string): string =>
    given?.replace(/^~(?=\/)/, () => host.homeDir()) || host.path.join(host.homeDir(), ".aws", standard);
  const credentials = locate(host.env.AWS_SHARED_CREDENTIALS_FILE, "credentials");
  const config = locate(host.env.AWS_CONFIG_FILE, "config");
  const values = new Map([
    ...readSections(readFile(host, config), name === "default" ? [name, "profile default"] : [`profile ${name}`]),
    ...readSections(readFile(host, credentials), [name]),
  ]);
  return { name, files: [credentials, config], values };
}

function readFile(host: Host, file: string): string {
  try {
    return host.fs.stat(file) ? decodeText(host.fs.read(file, { length: MIB })) : "";
  } catch (error) {
    throw new AxeError("config", `cannot read ${file}: ${reasonOf(error)}. Correct that, or set the AWS_* variables.`);
  }
}

function readSections(ini: string, sections: string[]): [string, string][] {
  const entries: [string, string][] = [];
  let isWanted = false;
  for (const whole of ini.split(/\r\n?|\n/)) {
    const line = (whole.split(/(?:^|\s)[#;]/, 1)[0] ?? "").trim();
    const equals = line.indexOf("=");
    if (line.startsWith("[") && line.endsWith("]")) {
      isWanted = sections.includes(line.slice(1, -1).replace(/["']/g, "").trim().replace(/\s+/g, " "));
    } else if (isWanted && equals > 0) {
      entries.push([line.slice(0, equals).trim().toLowerCase(), line.slice(equals + 1).trim()]);
    }
  }
  return entries;
}
