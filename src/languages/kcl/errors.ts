import { UnsupportedError } from '../../support/errors.ts';
import type { Location } from '../../support/location.ts';
import { locationOf, type Place } from './syntax/source.ts';

/** KCL's own names for its classes of error. Only `EvaluationError` arises while a program runs. */
export type ErrorClass =
  | 'InvalidSyntax'
  | 'CannotFindModule'
  | 'CompileError'
  | 'TypeError'
  | 'NameError'
  | 'ImmutableError'
  | 'UniqueKeyError'
  | 'IllegalAttributeError'
  | 'IllegalInheritError'
  | 'IllegalParameterError'
  | 'IndexSignatureError'
  | 'EvaluationError';

/** A mistake in a program, which KCL itself also refuses. */
export class KclError extends Error {
  override readonly name: string = 'KclError';
  readonly errorClass: ErrorClass;
  readonly location: Location;
  /** The line of code at that location. */
  readonly code: string;
  /** The whole file. */
  readonly text: string;

  constructor(errorClass: ErrorClass, reason: string, place: Place) {
    super(`${errorClass}: ${reason}`);
    this.errorClass = errorClass;
    this.location = locationOf(place);
    this.text = place.source.text;
    this.code = place.source.text.split('\n', this.location.line).at(-1)?.trim() ?? '';
  }
}

/** A construct that this implementation lacks, or a program past one of its limits. */
export class KclUnsupportedError extends UnsupportedError {
  readonly location: Location;

  constructor(message: string, place: Place) {
    super(message);
    this.location = locationOf(place);
  }
}

/** An operation on values failed. Operations do not know where they are: the run adds the place. */
export class Fault extends Error {
  /** What `runtime.catch` returns for it. */
  readonly caught: string;

  constructor(reason: string, caught = reason) {
    super(reason);
    this.caught = caught;
  }
}

export function fail(reason: string): never {
  throw new Fault(reason);
}

/** Gives a place to whatever was thrown without one. JavaScript reports a full stack or a vast string as RangeError. */
export function placed(error: unknown, place: Place): unknown {
  if (error instanceof Fault) return new KclError('EvaluationError', error.message, place);
  if (error instanceof RangeError) {
    return new KclUnsupportedError('the KCL program nests too deeply or builds too large a value', place);
  }
  if (error instanceof UnsupportedError && !(error instanceof KclUnsupportedError)) {
    return new KclUnsupportedError(error.message, place);
  }
  return error;
}
