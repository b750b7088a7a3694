import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import type { Job, Reply } from "./scenario.ts";

/** What the mock saw during one run. */
export interface Traffic {
  requests: number;
  fault?: string;
  /** Only when asked for. */
  bodies?: Buffer[];
  lastReply: Buffer;
}

/** A Chat Completions server on loopback. It parses no large request, so that its own time stays small. */
export class Mock {
  url = "";
  tlsUrl = "";
  /** Node's roots and the mock's own CA: a trust store of the usual size. */
  readonly caFile: string;
  readonly #folder: string;
  readonly #encoded = new WeakMap<Reply, Buffer>();
  #job: Job | undefined;
  #traffic: Traffic = { requests: 0, lastReply: Buffer.alloc(0) };

  constructor(folder: string) {
    this.#folder = folder;
    this.caFile = join(folder, "roots.pem");
  }

  async start(): Promise<void> {
    const handler: http.RequestListener = (request, response) => this.#receive(request, response);
    this.url = `http://${await listen(http.createServer(handler))}/v1`;
    this.tlsUrl = `https://${await listen(https.createServer(this.#makeCertificate(), handler))}/v1`;
  }

  /** Answers as the job says from now on. The result fills as requests come. */
  serve(job: Job, keepsBodies: boolean = false): Traffic {
    this.#job = job;
    this.#traffic = { requests: 0, lastReply: Buffer.alloc(0), bodies: keepsBodies ? [] : undefined };
    return this.#traffic;
  }

  #receive(request: http.IncomingMessage, response: http.ServerResponse): void {
    const chunks: Buffer[] = [];
    request.on("data", (chunk: Buffer) => chunks.push(chunk));
    request.on("end", () => {
      try {
        this.#answer(Buffer.concat(chunks), response);
      } catch (error) {
        this.#traffic.fault ??= (error as Error).message;
        response.writeHead(400).end();
      }
    });
  }

  #answer(body: Buffer, response: http.ServerResponse): void {
    if (!this.#job) throw new Error("no job is running");
    const traffic = this.#traffic;
    traffic.requests++;
    traffic.bodies?.push(body);
    const reply = this.#job.reply(body);
    const isStream = this.#job.feature === "stream";
    // A call needs a new id each time.
    const bytes = (!reply.calls && this.#encoded.get(reply)) || encode(reply, isStream, traffic.requests);
    this.#encoded.set(reply, bytes);
    traffic.lastReply = bytes;
    const type = isStream ? "text/event-stream" : "application/json";
    const send = (): void => {
      response.writeHead(200, { "content-type": type, "content-length": bytes.length }).end(bytes);
    };
    if (reply.delayMs) setTimeout(send, reply.delayMs);
    else send();
  }

  #makeCertificate(): https.ServerOptions {
    const read = (name: string): string => readFileSync(join(this.#folder, name), "utf8");
    const issue = (name: string, extra: string = ""): void => {
      const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
      const words = `req -x509 -days 2 ${key} -out ${name}.pem -subj /CN=${name} ${extra}`.trim().split(" ");
      execFileSync("openssl", words, { cwd: this.#folder, stdio: "pipe" });
    };
    issue("ca", "-addext keyUsage=critical,keyCertSign");
    issue("mock", "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE");
    writeFileSync(this.caFile, [...rootCertificates, read("ca.pem")].join("\n"));
    return { key: read("mock.key"), cert: read("mock.pem") };
  }
}

async function listen(server: http.Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function encode({ text, calls }: Reply, isStream: boolean, turn: number): Buffer {
  const head = { id: "mock", created: 0, model: "mock" };
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  if (isStream) {
    const event = (delta: object, finish_reason: string | null, rest?: object): string =>
      `data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason }], ...rest })}\n\n`;
    const pieces = (text ?? []).map((content) => event({ content }, null));
    return Buffer.from(`${pieces.join("")}${event({}, "stop", { usage })}data: [DONE]\n\n`);
  }
  const tool_calls = calls?.map(([name, input], index) => ({
    id: `call_${turn}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: "assistant", content: text?.join("") ?? null, tool_calls };
  const choices = [{ index: 0, message, finish_reason: calls ? "tool_calls" : "stop" }];
  return Buffer.from(JSON.stringify({ ...head, object: "chat.completion", choices, usage }));
}
