/** A place in a text. Both numbers count from 1, and the column counts UTF-16 code units. */
export interface Position {
  readonly line: number;
  readonly column?: number;
}

export interface Location extends Position {
  readonly file: string;
}

/** A part of a message that says where something is, and so changes when lines shift or a file moves. */
export interface QuotedPosition {
  /** As the message has it, such as `main.k:12:5`. */
  readonly text: string;
  /** The code at that place, if the message does not quote it too. */
  readonly code?: string;
}

/** The key of the positions that a `message` quotes. As a symbol, it is left behind when an object is stored or sent. */
export const POSITIONS = Symbol('positions');

export interface QuotesPositions {
  readonly [POSITIONS]?: readonly QuotedPosition[] | undefined;
}

/** The keys and list indexes that lead to a value. */
export type Path = readonly (string | number)[];

export function formatLocation({ file, line, column }: Location): string {
  return column === undefined ? `${file}:${line}` : `${file}:${line}:${column}`;
}
