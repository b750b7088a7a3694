import { DEFAULT_TIMEOUT_SECONDS } from "../config/agent-schema.ts";
import { openScope } from "../core/abort.ts";
import type { Agent } from "../core/agent.ts";
import { AxeError } from "../core/errors.ts";
import type { Message } from "../core/message.ts";
import type { Runtime } from "../core/run.ts";
import { acquireLock } from "../storage/lock.ts";
import { readSession, sessionFile, unwritable, writeSession } from "./file.ts";

/** A stored conversation that no other run can use until it is closed. */
export interface Session {
  readonly history: readonly Message[];
  save(messages: readonly Message[]): void;
  close(): void;
}

/** Waits for a run that has the session, but no longer than this agent may run itself. */
export async function openSession(runtime: Runtime, agent: Agent, name: string, signal: AbortSignal): Promise<Session> {
  const { host, secrets } = runtime;
  const file = sessionFile(host, agent.id, name);
  const seconds = agent.spec.timeout || DEFAULT_TIMEOUT_SECONDS;
  const reason = (): AxeError =>
    new AxeError(
      "timeout",
      `another run still has the session ${file} after ${seconds} s. Let it end, or raise --timeout.`,
    );
  const scope = openScope(signal, { ms: seconds * 1000, reason });
  const release = await acquireLock(host, `${file}.lock`, { signal: scope.signal })
    .catch((error: unknown) => Promise.reject(error instanceof AxeError ? error : unwritable(file, error)))
    .finally(scope.close);
  try {
    return {
      history: readSession(host, file),
      save: (messages) => writeSession(host, file, secrets.redactDeep(messages)),
      close: () => release?.(),
    };
  } catch (error) {
    release?.();
    throw error;
  }
}

/** The conversation as it stands, for a run that will not add to it. */
export function peekSession({ host }: Runtime, agent: Agent, name: string): Message[] {
  return readSession(host, sessionFile(host, agent.id, name));
}
