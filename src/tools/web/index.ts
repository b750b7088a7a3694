import type { Run } from "../../core/run.ts";
import type { Tool } from "../../core/tool.ts";
import { countInput, filledTextInput } from "../input.ts";
import { checkWebTools } from "./check.ts";
import { searchWeb } from "./web-search.ts";

export { checkWebTools };

export function urlFetchTool(run: Run): Tool {
  warnOfMistakes(run);
  return {
    name: "url_fetch",
    description: `Get a public web page or text file. HTML comes back as readable text, and a long text in parts.${hostsNote(run)}`,
    parameters: {
      type: "object",
      properties: {
        url: { type: "string", description: "A full http:// or https:// URL." },
        offset: { type: "integer", description: "Characters to skip, to read on after a cut. Default 0." },
      },
      required: ["url"],
    },
    async run(input, { signal }) {
      const [url, offset] = [filledTextInput(input, "url"), countInput(input, "offset", 0)];
      return (await import("./url-fetch.ts")).fetchUrl(run, { url, offset, signal });
    },
  };
}

export function webSearchTool(run: Run): Tool {
  warnOfMistakes(run);
  return {
    name: "web_search",
    description: `Search the web. Gives the title, URL and a snippet of each result.${hostsNote(run)}`,
    parameters: {
      type: "object",
      properties: { query: { type: "string", description: "What to search for." } },
      required: ["query"],
    },
    run: (input, { signal }) => searchWeb(run, filledTextInput(input, "query"), signal),
  };
}

/** Otherwise only the model would hear of them, and a job that nobody watches would look healthy. */
function warnOfMistakes(run: Run): void {
  for (const { message } of checkWebTools(run, run.agent)) run.warn(message);
}

function hostsNote({ agent: { allowedHosts } }: Run): string {
  return allowedHosts.length > 0 ? ` Only these hosts are allowed: ${allowedHosts.join(", ")}.` : "";
}
