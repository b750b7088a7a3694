import type { Host } from "../host/host.ts";

export function configFolder(host: Host): string {
  return axeFolder(host, host.env.XDG_CONFIG_HOME || platformConfigHome(host));
}

export function dataFolder(host: Host): string {
  return axeFolder(host, host.env.XDG_DATA_HOME || host.path.join(host.homeDir(), ".local", "share"));
}

export function cacheFolder(host: Host): string {
  return axeFolder(host, host.env.XDG_CACHE_HOME || host.path.join(host.homeDir(), ".cache"));
}

export function configFile(host: Host): string {
  return host.path.join(configFolder(host), "config.toml");
}

function axeFolder(host: Host, home: string): string {
  return host.path.resolve(home, "axe");
}

function platformConfigHome(host: Host): string {
  if (host.platform === "win32" && host.env.APPDATA) return host.env.APPDATA;
  if (host.platform === "darwin") return host.path.join(host.homeDir(), "Library", "Application Support");
  return host.path.join(host.homeDir(), ".config");
}
