import { openScope } from "../../core/abort.ts";
import { codeOf, messageOf } from "../../core/errors.ts";

const NETWORK_REASONS: Record<string, string> = {
  EAI_AGAIN: "the host's name could not be looked up",
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection closed before the reply was complete",
  ENOTFOUND: "the host's name is not known",
};

/** Runs network work against a clock, closes what it left open, and words its failure as `cannot <action>: why`. */
export async function within<T>(
  { action, seconds, signal }: { action: string; seconds: number; signal: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const scope = openScope(signal, { ms: seconds * 1000, reason: () => new Error(`timed out after ${seconds} s`) });
  try {
    return await work(scope.signal);
  } catch (error) {
    throw new Error(`cannot ${action}: ${NETWORK_REASONS[codeOf(error) ?? ""] ?? messageOf(error)}`);
  } finally {
    scope.abort(new Error("the call has ended"));
    scope.close();
  }
}
