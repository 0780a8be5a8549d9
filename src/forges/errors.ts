import { InputError } from '../support/errors.ts';

/** A delivery that is refused. The message repeats nothing from it. */
export class WebhookError extends Error {
  override readonly name: string = 'WebhookError';
  readonly code: 'unverified' | 'malformed';

  constructor(code: WebhookError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

/** A call to a forge that failed. It has no `cause`, which could hold the token. */
export class ForgeError extends Error {
  override readonly name: string = 'ForgeError';
  readonly retryable: boolean;
  /** How long the forge asks to be left alone. Without it, the caller's own back-off applies. */
  readonly retryAfterMs: number | undefined;
  /** The HTTP status of a refusal. */
  readonly status: number | undefined;

  constructor(message: string, details: { retryable: boolean; retryAfterMs?: number; status?: number }) {
    super(message);
    this.retryable = details.retryable;
    this.retryAfterMs = details.retryAfterMs;
    this.status = details.status;
  }
}

/** Whether a forge refused for good with one of these statuses. A rate limit can be a 403 too, but passes. */
export function isRefusal(error: unknown, ...statuses: readonly number[]): error is ForgeError {
  return error instanceof ForgeError && !error.retryable && statuses.some((status) => status === error.status);
}

/** Settings that cannot work. The message starts with the setting's name. */
export function invalidRepository(message: string): InputError {
  return new InputError('invalid-repository', `The repository's ${message}`);
}
