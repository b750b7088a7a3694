// url_fetch on a network that exists only in this process: no name is looked up and no socket is opened.
import { codec } from "../../src/host/node/codec.ts";
import { urlFetchTool } from "../../src/tools/web/index.ts";

export const PUBLIC = "11.0.0.1";

/** `answer(request)` gives `{ status, headers, body }`, where a body is text, bytes or an iterable of bytes. */
export function injectedWeb(answer, { resolve = () => [PUBLIC], allowedHosts = [], env = {} } = {}) {
  const lookups = [];
  const requests = [];
  const net = {
    async resolve(name) {
      return resolve(name, lookups.push(name) - 1);
    },
    async request(request) {
      requests.push(request);
      const { status = 200, headers = {}, body = "" } = await answer(request);
      return { status, headers, body: body[Symbol.asyncIterator] ? body : [Buffer.from(body)] };
    },
  };
  const run = { host: { env, net, codec }, agent: { allowedHosts, spec: { name: "a", tools: [] } }, warn() {} };
  const tool = urlFetchTool(run);
  const call = (input, signal = new AbortController().signal) => tool.run(input, { signal });
  return { lookups, requests, call, fetch: async (url, offset) => (await call({ url, offset })).text };
}

export const redirect = (location, status = 302) => ({ status, headers: { location } });
