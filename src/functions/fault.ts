import { toText } from '../languages/go/bytes.ts';
import { GoError } from '../languages/go/errors.ts';
import { FieldPathError } from '../manifests/fieldpath.ts';
import type { Json } from '../manifests/json.ts';
import { InputError } from '../support/errors.ts';
import type { Path, Position } from '../support/location.ts';
import { Fatal } from './fatal.ts';
import type { FunctionHost } from './function.ts';

interface FaultDetails {
  /** Within the string at the fault's path. */
  readonly position?: Position;
  /** At bottom, a field path led to nothing. */
  readonly notFound?: boolean;
}

/**
 * An error as Go code returns it, with the part of the step's input that caused it. Each caller may put its own words
 * before the message, and the last decides whether it is fatal, a warning or nothing.
 */
export class Fault extends Fatal {
  override readonly name: string = 'Fault';
  readonly path: Path;
  readonly position: Position | undefined;
  readonly notFound: boolean;

  constructor(message: string, path: Path, { position, notFound = false }: FaultDetails = {}) {
    super(message, position ? { path, position } : { path });
    this.path = path;
    this.position = position;
    this.notFound = notFound;
  }
}

/** An input that makes the real function panic. A cluster gets no response at all, so this is no result either. */
export class Crash extends InputError {
  readonly path: Path;

  constructor(reason: string, path: Path) {
    super('function-crashes', `the function crashes on this input: ${reason}`);
    this.path = path;
  }
}

/**
 * A caught error as a fault, with `context` before its message. `path` is used unless the error has its own.
 * Any error that upstream would not report is thrown again.
 */
export function asFault(error: unknown, path: Path, context?: string): Fault {
  const prefix = context ? `${context}: ` : '';
  if (error instanceof Fault) return new Fault(prefix + error.message, error.path, error);
  if (error instanceof FieldPathError) return new Fault(prefix + error.message, path, error);
  if (error instanceof GoError) return new Fault(prefix + toText(error.message), path);
  throw error;
}

/** Does some work, and throws its errors as `asFault` makes them. */
export function attempt<T>(path: Path, context: string | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw asFault(error, path, context);
  }
}

/** Tells the trace where a fault comes from, and returns its message for a result. Other errors are thrown again. */
export function report(host: FunctionHost, error: unknown): string {
  if (error instanceof Crash) host.note({ kind: 'failure', origin: { path: error.path } });
  if (!(error instanceof Fault)) throw error;
  host.note({ kind: 'failure', origin: error.origin });
  return error.message;
}

/** The error of Go's `json.Unmarshal` for a value of the wrong kind. */
export function cannotUnmarshal(json: NonNullable<Json>, goType: string): string {
  const kind = Array.isArray(json) ? 'array' : (typeof json).replace('boolean', 'bool');
  return `json: cannot unmarshal ${kind} into Go value of type ${goType}`;
}
