import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { BASELINES, type Contender, write } from "./contenders.ts";
import type { Mock, Traffic } from "./mock.ts";
import { ANSWER, type Job, PROMPT } from "./scenario.ts";
import type { Launch, Outcome, Stopwatch } from "./stopwatch.ts";

export interface Rig {
  readonly folder: string;
  readonly mock: Mock;
  readonly stopwatch: Stopwatch;
}

/** One contender doing one job, in folders of its own, and the samples taken of it. */
export class Entry {
  readonly job: Job;
  readonly contender: Contender;
  readonly times: number[] = [];
  readonly peaks: number[] = [];
  /** Why a run was wrong. Such an entry has no figures. */
  failure: string | undefined;
  readonly #rig: Rig;
  readonly #launch: Launch;

  constructor(rig: Rig, job: Job, contender: Contender, bodies: readonly Buffer[] = []) {
    this.#rig = rig;
    this.job = job;
    this.contender = contender;
    const root = mkdtempSync(join(rig.folder, "entry-"));
    const [home, cwd] = [join(root, "home"), join(root, "work")];
    for (const folder of [home, cwd]) mkdirSync(folder);
    for (const [path, content] of Object.entries(job.files ?? {})) write(cwd, path, content);
    const isTls = job.feature === "tls";
    const url = isTls ? rig.mock.tlsUrl : rig.mock.url;
    const bodyFiles = bodies.map((body, index) => write(root, `request-${index}.json`, body));
    this.#launch = {
      command: contender.prepare(job, { home, url, bodies: bodyFiles }),
      cwd,
      stdinFile: write(root, "stdin", job.stdin ?? PROMPT),
      env: {
        HOME: home,
        PWD: cwd,
        OPENAI_API_KEY: "mock-key",
        OPENAI_BASE_URL: url,
        AXE_OPENAI_BASE_URL: url,
        ...(isTls && { SSL_CERT_FILE: rig.mock.caFile }),
      },
    };
  }

  /** Runs it once, and gives nothing if this run or an earlier one was wrong. */
  async sample(weighs: boolean, keepsBodies: boolean = false): Promise<(Outcome & Traffic) | undefined> {
    if (this.failure) return undefined;
    try {
      const traffic = this.#rig.mock.serve(this.job, keepsBodies);
      const outcome = await this.#rig.stopwatch.run(this.#launch, weighs);
      this.#check(outcome, traffic);
      return { ...outcome, ...traffic };
    } catch (error) {
      this.failure = (error as Error).message;
      return undefined;
    }
  }

  #check({ code, stdout, stderr }: Outcome, { fault, requests, lastReply }: Traffic): void {
    const { requests: expected = 1, isAnswer = (text: string): boolean => text.trimEnd() === ANSWER } = this.job;
    if (fault) throw new Error(fault);
    if (code !== 0) throw new Error(`exit ${code}: ${stderr.trim().split("\n").at(-1)?.slice(0, 200)}`);
    if (requests !== expected) throw new Error(`sent ${requests} requests, not ${expected}`);
    const isRight = BASELINES.includes(this.contender.kind) ? stdout.endsWith(lastReply.toString()) : isAnswer(stdout);
    if (!isRight) throw new Error(`wrong answer: ${JSON.stringify(stdout.slice(0, 80))}`);
  }
}
