/** A part of an export that can be parsed by itself. */
export interface Piece {
  readonly role: 'document' | 'items' | 'envelope';
  /** A whole document, some items of a List as a list, or what is left of a List without its items. */
  readonly text: string;
  /** The line of the export on which the text starts. */
  readonly line: number;
  /** For items: the line on which each starts. */
  readonly itemLines?: readonly number[];
}

/** A piece takes items until it has this many characters. An alias can refer only to an anchor in its own piece. */
export const PIECE_CHARACTERS = 2 ** 20;

/** Cuts one document into pieces, as its text arrives. */
export interface DocumentCutter {
  /** The line that it has reached. */
  readonly line: number;
  readonly hasEnded: boolean;
  /** Takes as much as it can from `start` on, and gives the offset of the rest. */
  take(text: string, start: number): number;
  end(): void;
}
