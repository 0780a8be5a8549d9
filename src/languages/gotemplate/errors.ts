import { UnsupportedError } from '../../support/errors.ts';
import type { Position, QuotedPosition } from '../../support/location.ts';
import { toText } from '../go/bytes.ts';
import { GoError } from '../go/errors.ts';
import type { GoFunction } from '../go/function.ts';
import type { Source } from './syntax/source.ts';

/** A function's name and Go types. */
export interface Signature extends Pick<GoFunction, 'parameters' | 'variadic'> {
  readonly name: string;
}

/** A call that was under way when a template failed. A piped value is the last that it is given. */
export interface FailedCall extends Signature {
  readonly given: readonly GivenArgument[];
  readonly isPiped: boolean;
}

export interface GivenArgument {
  readonly spelling: string;
  /** Go's name for it, unless evaluating the argument fails too. */
  readonly type?: string;
  /** The argument is the bare name of this function, which needs arguments. */
  readonly uncalled?: Signature | undefined;
}

/** A template that Go refuses to parse or run. The message is Go's, as ordinary text. */
export class TemplateError extends Error {
  override readonly name: string = 'TemplateError';
  /** For a failure inside an included template, this is the innermost place. */
  readonly position: Position;
  readonly quoted: readonly QuotedPosition[];
  readonly calls: Fault['calls'];

  constructor(message: string, position: Position, quoted: readonly QuotedPosition[], calls: Fault['calls']) {
    super(message);
    this.calls = calls;
    this.quoted = quoted;
    this.position = position;
  }
}

/** A template that Go may well run, but Crosscheck cannot. */
export class UnsupportedTemplateError extends UnsupportedError {
  readonly position: Position;

  constructor(reason: string, position: Position) {
    super(`cannot evaluate the template: ${reason}`);
    this.position = position;
  }
}

/** A `TemplateError` on its way out: still in bytes, so that the error of an `include` can quote it. */
export class Fault extends GoError {
  readonly offset: number;
  /** Each place that the message names, as it names it. */
  readonly places: readonly string[];
  /** The calls that it has passed through, from the inside out. */
  readonly calls: (() => FailedCall)[];

  constructor(message: string, offset: number, places: readonly string[], calls: Fault['calls'] = []) {
    super(message);
    this.calls = calls;
    this.places = places;
    this.offset = offset;
  }
}

/** Gives a place to an error that means that a limit is passed, be it Crosscheck's or the JavaScript engine's. */
export function locateLimit(error: unknown, source: Source, offset: number): unknown {
  if (error instanceof UnsupportedTemplateError) return error;
  if (error instanceof UnsupportedError) return new UnsupportedTemplateError(error.message, source.positionAt(offset));
  if (!(error instanceof RangeError)) return error;
  const reason = 'a value or a chain of calls is too large, is nested too deeply or contains itself';
  return new UnsupportedTemplateError(reason, source.positionAt(offset));
}

export function reportingFaults<Result>(source: Source, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const quoted = error.places.map((place) => ({ text: toText(place) }));
    throw new TemplateError(toText(error.message), source.positionAt(error.offset), quoted, error.calls);
  }
}
