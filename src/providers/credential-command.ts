import { untilAborted } from "../core/abort.ts";
import { readUpTo } from "../core/bytes.ts";
import { AxeError, reasonOf } from "../core/errors.ts";
import type { Runtime } from "../core/run.ts";
import type { Secrets } from "../core/secrets.ts";
import { decodeText } from "../core/text.ts";
import type { ByteStream, Host } from "../host/host.ts";

const MAX_OUTPUT_BYTES = 64 * 1024;
const FRESH_MS = 10 * 60 * 1000;

interface Question {
  readonly command: string;
  /** Where the user set the command, for messages. */
  readonly place: string;
  /** When the output stops being valid, if it says. */
  expiry?(output: string): number | undefined;
}

interface Answer {
  readonly output: Promise<string>;
  /** The signal of the run that asked. */
  readonly signal: AbortSignal;
  staleAt: number;
}

const answers = new WeakMap<Secrets, Map<string, Answer>>();

/** Runs a command that prints a credential. The runs of one process share its answer, since it may ask for a touch. */
export async function askCommand({ host, secrets }: Runtime, question: Question, signal: AbortSignal): Promise<string> {
  const known = answers.get(secrets) ?? new Map<string, Answer>();
  answers.set(secrets, known);
  for (;;) {
    const earlier = known.get(question.command);
    const answer = earlier && host.now() < earlier.staleAt ? earlier : ask(host, question, signal);
    known.set(question.command, answer);
    try {
      return await untilAborted(answer.output, signal);
    } catch (error) {
      // Another run's cancellation is no failure of this one.
      if (signal.aborted || error !== answer.signal.reason) throw error;
    }
  }
}

function ask(host: Host, question: Question, signal: AbortSignal): Answer {
  const answer = { output: run(host, question, signal), signal, staleAt: Infinity };
  answer.output.then(
    (output) => (answer.staleAt = Math.min(host.now() + FRESH_MS, question.expiry?.(output) ?? Infinity)),
    () => (answer.staleAt = 0),
  );
  return answer;
}

async function run(host: Host, { command, place }: Question, signal: AbortSignal): Promise<string> {
  // Its output is never quoted, because even stderr may hold the secret.
  const failure = (fault: string): AxeError =>
    new AxeError("config", `${place} ${fault}. Run the command by hand to see why.`);
  const shell =
    host.platform === "win32"
      ? { program: "cmd", args: ["/c", command] }
      : { program: "/bin/sh", args: ["-c", command] };
  const child = await host.processes.spawn({ ...shell, cwd: host.cwd(), env: host.env }).catch((error: unknown) => {
    throw failure(`could not be started: ${reasonOf(error)}`);
  });
  try {
    discard(child.stderr).catch(() => {});
    // A background child would hold the pipe open.
    const exited = child.exited.finally(() => child.kill("SIGKILL"));
    const { bytes, overflowed } = await untilAborted(readUpTo(child.stdout, MAX_OUTPUT_BYTES), signal);
    if (overflowed) throw failure("printed more than 64 KiB");
    const { code } = await untilAborted(exited, signal);
    if (code !== 0) throw failure(`failed with exit code ${code}`);
    const output = decodeText(bytes).trim();
    if (!output) throw failure("printed nothing");
    return output;
  } finally {
    child.kill("SIGKILL");
  }
}

/** Closing the pipe would kill a talkative command, and leaving it full would stall one. */
async function discard(stream: ByteStream): Promise<void> {
  for await (const _ of stream);
}
