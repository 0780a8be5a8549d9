import { clipped, counted } from '../support/text.ts';
import { printable } from './terminal.ts';

/** How much of one entry to show. */
export interface Detail {
  readonly cases: number;
  readonly lines: number;
  /** Of a value or a line, in characters. */
  readonly width: number;
  /** Whether created and deleted resources are written out. */
  readonly wholeResources: boolean;
}

export const EVERYTHING: Detail = { cases: Infinity, lines: Infinity, width: Infinity, wholeResources: true };

/** Room for the longest kind, namespace and name, and the file that tells namesakes apart. */
const ID_WIDTH = 600;

/** Line breaks, and the characters that reorder the text around them. */
const BREAKS_A_LINE = /[\n\u2028\u2029\p{Bidi_Control}]/gu;

export function escapeCode(character: string): string {
  return character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Text from a bundle, made fit to stand within a line. */
export function oneLine(text: string, width = Infinity): string {
  return printable(clipped(text, width)).replaceAll(BREAKS_A_LINE, escapeCode);
}

/** Ids and places differ at their ends, so one that is too long even for a report loses its middle. */
export function idLine(id: string): string {
  const half = ID_WIDTH / 2;
  return oneLine(id.length > ID_WIDTH ? `${id.slice(0, half)}…${id.slice(-half)}` : id);
}

/** The first lines of a text, with a count of the rest. */
export function firstLines(text: string, { lines, width }: Detail): string[] {
  const all = text.trimEnd().split(/\r?\n/);
  return abridged(all, lines, (note) => note).map((line) => oneLine(line, width));
}

export function abridged<Line>(lines: readonly Line[], limit: number, lineOf: (note: string) => Line): readonly Line[] {
  if (lines.length <= limit + 1) return lines;
  return [...lines.slice(0, limit), lineOf(`… ${counted(lines.length - limit, 'more line')}`)];
}
