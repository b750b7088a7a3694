// Runs inside a host: calls the function whose source is the first argument, and prints the outcome as JSON.
import { readUpTo } from "../../../src/core/bytes.ts";

const kit = {
  readText: async (stream) => new TextDecoder().decode((await readUpTo(stream, Infinity)).bytes),
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  /** The code of the error that `work` ends in, else its name. */
  async failureOf(work) {
    try {
      await work();
    } catch (error) {
      return error.code ?? error.name;
    }
    return "no failure";
  },
};

export async function probe(host, terminal) {
  const [source, input] = terminal.args;
  const send = (request) =>
    host.net.request({ method: "GET", headers: {}, signal: new AbortController().signal, ...request });
  const sh = (line, options) =>
    host.processes.spawn({ program: "sh", args: ["-c", line], cwd: host.cwd(), env: host.env }, options);
  const result = await new Function(`return ${source}`)()({ host, terminal, send, sh, ...kit }, JSON.parse(input));
  await terminal.stdout.write(JSON.stringify(result) ?? "");
  terminal.exit(0);
}
