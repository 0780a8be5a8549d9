import type { Location, QuotedPosition } from './location.ts';

/** A fault in what the user supplied. The message says what is wrong and what to do, without the location. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
  /** A stable identifier in kebab case, such as `invalid-yaml`. */
  readonly code: string;
  readonly location: Location | undefined;
  readonly positions: readonly QuotedPosition[] | undefined;

  constructor(code: string, message: string, location?: Location, positions?: readonly QuotedPosition[]) {
    super(message);
    this.code = code;
    this.location = location;
    this.positions = positions;
  }
}

/**
 * The input may well be right, but Crosscheck cannot evaluate it, or it is past a stated limit.
 * Never turn this into a function's fatal result: that would claim that a cluster fails too.
 */
export class UnsupportedError extends Error {
  override readonly name: string = 'UnsupportedError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
