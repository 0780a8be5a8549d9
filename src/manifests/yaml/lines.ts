import type { Position } from '../../support/location.ts';

/** Converts between offsets and positions in one text. */
export class Lines {
  private readonly starts: number[] = [0];

  constructor(text: string) {
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) this.starts.push(end + 1);
  }

  /** The offset at which a line starts, if the text has that line. */
  startOf(line: number): number | undefined {
    return this.starts[line - 1];
  }

  positionOf(offset: number): Required<Position> {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (this.starts[low] ?? 0) + 1 };
  }
}

/** Turns a position in an excerpt into a position in the text where the excerpt starts at `origin`. */
export function shift({ line, column = 1 }: Position, origin: Position): Position {
  return { line: origin.line + line - 1, column: line === 1 ? (origin.column ?? 1) + column - 1 : column };
}
