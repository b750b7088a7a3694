// The two lists that the file tools and the sandbox share. Their paths may be links, and need not exist.
import { configFile, configFolder } from "../../config/folders.ts";
import type { Agent } from "../../core/agent.ts";
import type { Host } from "../../host/host.ts";
import { isWithin } from "../../storage/paths.ts";
import { followLinksIfPossible } from "./links.ts";

/** What defines agents, and so would run later with the user's rights. No tool may write it. */
export function definitionPaths(host: Host, { workdir, sources }: Agent): string[] {
  const folders = [host.path.join(host.cwd(), "axe"), host.path.join(workdir, "axe"), ...sources.folders];
  const apart = folders.filter((folder) => !isWithin(host, followLinksIfPossible(host, folder), workdir));
  return [...new Set([configFolder(host), ...apart, ...sources.files])];
}

const STORES_IN_HOME = [
  ".aws",
  ".azure",
  ".bash_history",
  ".cache/huggingface/token",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".claude.json",
  ".claude/.credentials.json",
  ".codex/auth.json",
  ".docker",
  ".gem/credentials",
  ".git-credentials",
  ".gnupg",
  ".kube",
  ".local/share/fish/fish_history",
  ".local/share/keyrings",
  ".mozilla",
  ".my.cnf",
  ".netrc",
  ".npmrc",
  ".password-store",
  ".pgpass",
  ".pypirc",
  ".ssh",
  ".terraform.d/credentials.tfrc.json",
  ".vault-token",
  ".Xauthority",
  ".zsh_history",
  "Library/Application Support/Firefox",
  "Library/Application Support/Google/Chrome",
  "Library/Cookies",
  "Library/Keychains",
];

const STORES_IN_CONFIG_HOME = [
  "chromium",
  "containers/auth.json",
  "gcloud",
  "gh",
  "git/credentials",
  "glab-cli",
  "google-chrome",
  "op",
  "rclone",
  "sops",
];

const STORE_VARIABLES = [
  "AWS_CONFIG_FILE",
  "AWS_SHARED_CREDENTIALS_FILE",
  "AWS_WEB_IDENTITY_TOKEN_FILE",
  "DOCKER_CONFIG",
  "GNUPGHOME",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "KUBECONFIG",
  "NETRC",
];

/** Where credentials are kept. No tool may read or write it. */
export function credentialPaths(host: Host, { workdir }: Agent): string[] {
  const { path, env } = host;
  const home = host.homeDir();
  const configHomes = new Set([path.join(home, ".config"), path.dirname(configFolder(host))]);
  const stores = [
    ...STORES_IN_HOME.map((name) => path.join(home, name)),
    ...[...configHomes].flatMap((folder) => STORES_IN_CONFIG_HOME.map((name) => path.join(folder, name))),
    ...STORE_VARIABLES.flatMap((name) => env[name]?.split(path.delimiter) ?? []).filter(path.isAbsolute),
  ];
  // Whoever makes a store the workdir means the agent to work on it.
  return [configFile(host), ...stores.filter((store) => !isWithin(host, store, workdir))];
}
