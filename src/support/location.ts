/** A place in a text. Both numbers count from 1, and the column counts UTF-16 code units. */
export interface Position {
  readonly line: number;
  readonly column?: number;
}

export interface Location extends Position {
  readonly file: string;
}

/** The keys and list indexes that lead to a value. */
export type Path = readonly (string | number)[];

export function formatLocation({ file, line, column }: Location): string {
  return column === undefined ? `${file}:${line}` : `${file}:${line}:${column}`;
}
