// Runs inside a host: fetches each [url, offset] of the first argument, and prints the results as JSON.
// Every name resolves to a public address, and every connection goes to loopback instead, where the test listens.
import { urlFetchTool } from "../../src/tools/web/index.ts";

export async function drive(host, terminal) {
  const net = {
    resolve: async () => ["11.0.0.1"],
    request: (request) => host.net.request({ ...request, address: "127.0.0.1" }),
  };
  const agent = { allowedHosts: [], spec: { name: "a", tools: [] } };
  const tool = urlFetchTool({ host: { ...host, net }, agent, warn() {} });
  const results = [];
  for (const [url, offset] of JSON.parse(terminal.args[0])) {
    const fetched = tool.run({ url, offset }, { signal: new AbortController().signal });
    results.push((await fetched.catch((error) => ({ text: error.message }))).text);
  }
  await terminal.stdout.write(JSON.stringify(results));
  terminal.exit(0);
}
