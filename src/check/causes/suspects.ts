import type { Json } from '../../manifests/json.ts';

/* What a case says of the edits that may be behind its changes. Plain data, because cases run in different processes. */

/** Consecutive hunks of one file, from `start` up to but not including `end`. It is small however many they are. */
export interface HunkRange {
  readonly file: string;
  readonly start: number;
  readonly end: number;
  /** No unchanged line is between them. */
  readonly isOneEdit: boolean;
}

/** A field of an XR's spec that changed code reads. Masked. */
export interface NamedField {
  readonly name: string;
  readonly path: string;
  readonly value: Json;
}

/** A line of a file as one case masks it. */
export interface SecretLine {
  readonly side: 'base' | 'head';
  readonly file: string;
  readonly index: number;
  readonly text: string;
}

/** The hunks behind something. Unless that `isSure`, they are only all that could be. */
export interface Blame {
  readonly hunkIds: readonly string[];
  readonly isSure: boolean;
  /** Of the XR that it happens to. */
  readonly fields?: readonly NamedField[] | undefined;
}

export const hunkIdOf = (file: string, index: number): string => `${file}#${index}`;

export function hunkIdsIn(ranges: readonly HunkRange[]): string[] {
  const ids = ranges.flatMap(({ file, start, end }) =>
    Array.from({ length: end - start }, (_, offset) => hunkIdOf(file, start + offset)),
  );
  return [...new Set(ids)];
}

export function blameOnAny(ranges: readonly HunkRange[] = [], fields?: readonly NamedField[]): Blame {
  const hunkIds = hunkIdsIn(ranges);
  const isOneEdit = ranges.some((range) => range.isOneEdit && range.end - range.start === hunkIds.length);
  return { hunkIds, isSure: hunkIds.length === 0 || isOneEdit, fields };
}
