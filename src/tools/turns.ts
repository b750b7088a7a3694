import type { Run } from "../core/run.ts";

/**
 * Keeps a tree's commands and file tools from overlapping. File tools work outside the sandbox, so a running command
 * could swap a folder for a link after the path guard has checked it. Commands still overlap each other.
 */
interface Queue {
  readonly commands: Set<Promise<unknown>>;
  lastFileCall: Promise<unknown>;
}

const queues = new WeakMap<object, Queue>();

/** Runs `work` once the commands and file calls that came before it have ended. */
export function asFileCall<T>(run: Run, work: () => T): Promise<T> {
  const queue = queueOf(run);
  const earlier = queue.commands.size > 0 ? Promise.all([queue.lastFileCall, ...queue.commands]) : queue.lastFileCall;
  const result = earlier.then(() => unlessEnded(run, work));
  queue.lastFileCall = result.catch(() => {});
  return result;
}

/** Runs `work` once the file calls that came before it have ended. */
export function asCommand<T>(run: Run, work: () => Promise<T>): Promise<T> {
  const queue = queueOf(run);
  const result = queue.lastFileCall.then(() => unlessEnded(run, work));
  const ended: Promise<unknown> = result.catch(() => {}).then(() => queue.commands.delete(ended));
  queue.commands.add(ended);
  return result;
}

function unlessEnded<T>({ signal }: Run, work: () => T): T {
  signal.throwIfAborted();
  return work();
}

function queueOf({ treeLedger: tree }: Run): Queue {
  const queue = queues.get(tree) ?? { commands: new Set(), lastFileCall: Promise.resolve() };
  queues.set(tree, queue);
  return queue;
}
