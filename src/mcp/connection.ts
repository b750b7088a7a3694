import {
  type CallToolResult,
  Client,
  type Tool as ListedTool,
  ProtocolError,
  type RequestOptions,
  SdkErrorCode,
} from "@modelcontextprotocol/client";
import { MAX_DELAY_MS, onAbort, openScope, type Scope, untilAborted } from "../core/abort.ts";
import { AxeError, codeOf } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { Run } from "../core/run.ts";
import { VERSION } from "../version.ts";
import { explain, statusOf } from "./explain.ts";
import { openHttpLink } from "./http.ts";
import type { Link } from "./link.ts";
import type { ServerPlan } from "./plan.ts";
import { openStdioLink } from "./stdio.ts";

export type { ListedTool };

/** The client insists on a time limit of its own. This is the longest that a timer takes, so the run's decides. */
const NO_TIMEOUT_MS = MAX_DELAY_MS;
/** A server that has just refused the handshake is awake. If it ignores the next question, that refusal is the error. */
const PROBE_MS = 5000;
/** Only to stop a server whose pages never end. */
const MAX_PAGES = 10_000;

/** One server, for the length of one run. Making one starts the server. */
export class Connection {
  readonly plan: ServerPlan;
  readonly #run: Run;
  /** Aborted when the run ends or the server is lost. */
  readonly #alive: Scope;
  readonly #link: Link;
  #client: Promise<Client> | undefined;

  constructor(run: Run, plan: ServerPlan) {
    this.plan = plan;
    this.#run = run;
    this.#alive = openScope(run.signal);
    const { target } = plan;
    const lose = this.#alive.abort;
    this.#link = "program" in target ? openStdioLink(run, target, lose) : openHttpLink(run, target, lose);
  }

  /** Connects, and lists the server's tools. */
  open(): Promise<ListedTool[]> {
    return this.#attempt("connect", this.#run.signal, async (options) => {
      const client = await this.#session(options);
      return (await client.listTools(undefined, options)).tools;
    });
  }

  call(tool: ListedTool, input: JsonObject, signal: AbortSignal): Promise<CallToolResult> {
    return this.#attempt(`run ${tool.name}`, signal, async (options) => {
      // A result that misses its schema would be called a failure, and the model would run the tool again.
      const toolDefinition = { ...tool, outputSchema: undefined };
      const callOn = (client: Client): Promise<CallToolResult> =>
        client.callTool({ name: tool.name, arguments: input }, { ...options, toolDefinition });
      const session = this.#session(options);
      const client = await session;
      return callOn(client).catch(async (error: unknown) => {
        // The server has forgotten the session, so it did not run the tool.
        if (statusOf(error) !== 404 || !client.transport?.sessionId) throw error;
        if (this.#client === session) this.#client = undefined;
        return callOn(await this.#session(options));
      });
    });
  }

  close(): Promise<void> {
    this.#alive.close();
    return this.#link.close();
  }

  /** Calls share one. A failure to open it is not kept, since a server that restarts is away for a moment. */
  #session(options: RequestOptions): Promise<Client> {
    this.#client ??= this.#connect(options).catch((error: unknown) => {
      this.#client = undefined;
      throw error;
    });
    return this.#client;
  }

  /**
   * The handshake goes first, because a stateless server refuses it at once. The other way round, an older server
   * may ignore the unknown request or die of it, which would cost a timeout or a second process.
   */
  #connect(options: RequestOptions): Promise<Client> {
    const connectIn = async (mode: "legacy" | "auto"): Promise<Client> => {
      const settings = {
        versionNegotiation: { mode, probe: { timeoutMs: PROBE_MS } },
        listMaxPages: MAX_PAGES,
        logger: { warn: (text: unknown) => this.#run.warn(`${this.plan.label}: ${text}`.replace("[mcp-sdk] ", "")) },
      };
      const client = new Client({ name: "axe", version: VERSION }, settings);
      await client.connect(this.#link.transport(), options);
      return client;
    };
    return connectIn("legacy").catch((refusal: unknown) => {
      if (!(refusal instanceof ProtocolError || [400, 404].includes(statusOf(refusal) ?? 0))) throw refusal;
      return connectIn("auto").catch((error: unknown) => {
        throw codeOf(error) === SdkErrorCode.RequestTimeout ? refusal : error;
      });
    });
  }

  /** Bounds `work` by the signal and by the server's life, and words its failure. */
  async #attempt<T>(goal: string, signal: AbortSignal, work: (options: RequestOptions) => Promise<T>): Promise<T> {
    const subject = `${this.plan.label} (${this.#link.place})`;
    const scope = openScope(this.#alive.signal);
    const unlink = onAbort(signal, scope.abort);
    // The run's own error cannot know who kept it waiting.
    const unwatch = onAbort(this.#run.signal, (reason) => {
      if (!(reason instanceof AxeError && reason.kind === "timeout")) return;
      this.#run.warn(`${subject} did not ${goal} in time.${this.#link.lastWords()}`);
    });
    try {
      scope.signal.throwIfAborted();
      return await untilAborted(work({ signal: scope.signal, timeout: NO_TIMEOUT_MS }), scope.signal);
    } catch (caught) {
      const error = scope.signal.aborted ? scope.signal.reason : caught;
      if (error instanceof AxeError) throw error;
      const reason = explain(error, this.#run.secrets);
      throw new AxeError("mcp", `${subject} failed to ${goal}: ${reason}${this.#link.lastWords()}`);
    } finally {
      for (const release of [scope.close, unlink, unwatch]) release();
    }
  }
}
