import type { QuotedPosition } from '../support/location.ts';
import type { FunctionHost } from './function.ts';
import type { Origin } from './origin.ts';
import type { RunFunctionResponse } from './protocol.ts';
import { withFatal } from './response.ts';

/** Carries a fatal result out of the depths of a function, with the place in its input that caused it. */
export class Fatal extends Error {
  override readonly name: string = 'Fatal';
  readonly origin: Origin;
  readonly positions: readonly QuotedPosition[];

  constructor(message: string, origin: Origin, positions: readonly QuotedPosition[] = []) {
    super(message);
    this.origin = origin;
    this.positions = positions;
  }
}

/** Ends a response with the `Fatal` that was caught, and notes its origin. Any other error is thrown on. */
export function failWith(response: RunFunctionResponse, error: unknown, host: FunctionHost): RunFunctionResponse {
  if (!(error instanceof Fatal)) throw error;
  host.note({ kind: 'failure', origin: error.origin });
  host.note({ kind: 'positions', positions: error.positions });
  return withFatal(response, error.message);
}
