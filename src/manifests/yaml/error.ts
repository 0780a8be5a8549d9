import { UnsupportedError } from '../../support/errors.ts';
import type { Position } from '../../support/location.ts';

/** Text that the modelled library refuses. The message is that library's own, because users meet it in results. */
export class YamlError extends Error {
  override readonly name: string = 'YamlError';
  /** The message without its prefixes and line number. */
  readonly problem: string;
  /** Where the fault is. Go's line number counts from the start of the document, and is often one short. */
  readonly position: Position;

  constructor(message: string, problem: string, position: Position) {
    super(message);
    this.problem = problem;
    this.position = position;
  }
}

/** Text that may be valid, but is past one of the reader's own limits. */
export class YamlLimitError extends UnsupportedError {
  readonly position: Position;

  constructor(message: string, position: Position) {
    super(message);
    this.position = position;
  }
}
