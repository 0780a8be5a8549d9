import type { Path, Position, QuotedPosition } from '../../support/location.ts';
import { Fatal } from '../fatal.ts';
import type { Origin } from '../origin.ts';

/** A place in a template's output, or a field of one of the documents that are not empty. */
export type OutputPlace = Position | { readonly document: number; readonly path: Path };

/** A mistake in what a template wrote. Its origin is the whole template, until the line that wrote it is traced. */
export class OutputFault extends Fatal {
  readonly place: OutputPlace;

  constructor(message: string, origin: Origin, place: OutputPlace, positions?: readonly QuotedPosition[]) {
    super(message, origin, positions);
    this.place = place;
  }
}
