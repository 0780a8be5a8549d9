import { Lines } from '../../../manifests/yaml/lines.ts';
import type { Location } from '../../../support/location.ts';
import { remembered } from '../../../support/remembered.ts';

export interface Source {
  readonly file: string;
  readonly text: string;
  /** Whether it is read and run as KCL 0.12.3 does, which has faults that later releases mend. */
  readonly isLegacy?: boolean;
}

/** A point in a source. Lines and columns are counted only when someone asks. */
export interface Place {
  readonly source: Source;
  readonly offset: number;
}

export function sourceOf(file: string, text: string, isLegacy = false): Source {
  return { file, text: text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), isLegacy };
}

const lineIndexes = new WeakMap<Source, Lines>();

export function locationOf({ source, offset }: Place): Location {
  return { file: source.file, ...remembered(lineIndexes, source, ({ text }) => new Lines(text)).positionOf(offset) };
}
