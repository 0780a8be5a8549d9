import type { QuotesPositions } from '../support/location.ts';
import type { MadeUp, NEEDED_OUTPUTS } from './mocks/made-up.ts';

/** Advice beside a result. `message` gives the cause in the user's terms, and `fix` what to do about it. */
export interface Diagnostic extends QuotesPositions {
  readonly code: string;
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly fix?: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  /** The numbered source lines around the location. */
  readonly excerpt?: string;
  readonly [NEEDED_OUTPUTS]?: readonly MadeUp[];
}
