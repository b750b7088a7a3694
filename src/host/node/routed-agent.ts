import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import type { Duplex } from "node:stream";
import type { SecureContext } from "node:tls";
import type { Environment } from "../host.ts";
import { builtin } from "./builtin.ts";
import { proxyCredentials } from "./network.ts";

interface Route {
  readonly proxy: string | undefined;
  readonly address: string | undefined;
}

/** A pool of connections to one origin that need TLS, a proxy or a pinned address. */
export function createRoutedAgent(url: URL, route: Route, env: Environment): http.Agent {
  const agent = new http.Agent({ keepAlive: true });
  return Object.assign(agent, {
    createConnection(_: unknown, done: (error: unknown, socket?: Duplex) => void): undefined {
      connect(url, route, env).then((socket) => done(null, socket), done);
    },
  });
}

async function connect(url: URL, { proxy, address }: Route, env: Environment): Promise<Duplex> {
  if (!proxy) return secureIfHttps(url, dial(url, address), env);
  const proxyUrl = new URL(proxy);
  const toProxy = secureIfHttps(proxyUrl, dial(proxyUrl), env);
  if (url.protocol === "http:" && !address) return toProxy;
  const host = address ?? hostOf(url);
  const target = `${net.isIPv6(host) ? `[${host}]` : host}:${portOf(url)}`;
  return secureIfHttps(url, await tunnel(toProxy, proxyUrl, target), env);
}

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}

function dial(url: URL, address?: string): Duplex {
  return net.connect({ host: address ?? hostOf(url), port: portOf(url), noDelay: true, keepAlive: true });
}

function tunnel(socket: Duplex, proxy: URL, target: string): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    const headers = { host: target, ...proxyCredentials(proxy) };
    const request = http.request({ method: "CONNECT", path: target, headers, createConnection: () => socket });
    request.on("error", reject).on("connect", ({ statusCode = 0 }) => {
      if (statusCode >= 200 && statusCode < 300) return resolve(socket);
      socket.destroy();
      reject(new Error(`the proxy at ${proxy.host} refused the tunnel with status ${statusCode}`));
    });
    request.end();
  });
}

function secureIfHttps(url: URL, socket: Duplex, env: Environment): Duplex {
  if (url.protocol !== "https:") return socket;
  const host = hostOf(url);
  const servername = net.isIP(host) ? undefined : host;
  try {
    return builtin("node:tls").connect({ socket, host, servername, secureContext: trustOf(env) });
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

const contexts = new WeakMap<Environment, SecureContext>();

/** Node reads `NODE_EXTRA_CA_CERTS` itself, but only from its own environment, and never `SSL_CERT_FILE`. */
function trustOf(env: Environment): SecureContext | undefined {
  if (!env.SSL_CERT_FILE && env.NODE_EXTRA_CA_CERTS === process.env.NODE_EXTRA_CA_CERTS) return undefined;
  const tls = builtin("node:tls");
  const files = [...new Set([env.SSL_CERT_FILE, env.NODE_EXTRA_CA_CERTS])];
  const roots = (): string[] => distinct([...tls.rootCertificates, ...files.flatMap(readIfPossible)]);
  const context = contexts.get(env) ?? tls.createSecureContext({ ca: roots() });
  contexts.set(env, context);
  return context;
}

/** A system's bundle repeats most of Node's own, and OpenSSL takes a fifth of a millisecond to parse each. */
function distinct(bundles: readonly string[]): string[] {
  const certificates = bundles.flatMap((pem) => pem.match(/-----BEGIN [^-]+-----[^-]+-----END [^-]+-----/g) ?? []);
  return [...new Map(certificates.map((pem) => [pem.replace(/\s/g, ""), pem])).values()];
}

/** A file that cannot be read is ignored, as OpenSSL ignores it. */
function readIfPossible(file = ""): string[] {
  try {
    return [fs.readFileSync(file, "utf8")];
  } catch {
    return [];
  }
}
