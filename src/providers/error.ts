import { AxeError, EXIT_CODES, type FailureKind } from "../core/errors.ts";

export const RETRY_HINT = "Try again, or set retry.max_retries or fallback_models.";

interface Details {
  readonly status?: number;
  readonly retryable?: boolean;
  readonly retryAfterMs?: number;
  readonly detail?: string;
}

/** One attempt at a request failed. */
export class ProviderError extends AxeError {
  /** The HTTP status, or the one that an error inside a stream stands for. */
  readonly status: number | undefined;
  readonly retryable: boolean;
  /** How long the provider asked to be left alone. */
  readonly retryAfterMs: number | undefined;
  /** The provider's own words, without secrets. */
  readonly detail: string;

  constructor(
    kind: FailureKind,
    message: string,
    { status, retryable = false, retryAfterMs, detail = "" }: Details = {},
  ) {
    super(kind, message);
    this.status = status;
    this.retryable = retryable;
    this.retryAfterMs = retryAfterMs;
    this.detail = detail;
  }
}

/** The provider is at fault rather than the request, so another one may do better. */
export function isOutage(error: unknown): error is AxeError {
  return error instanceof AxeError && EXIT_CODES[error.kind] === EXIT_CODES.provider;
}

/** For a failure that axe is already dealing with. */
export function withoutRetryHint({ message }: AxeError): string {
  return message.replace(` ${RETRY_HINT}`, "");
}
