import { Lines } from '../../../manifests/yaml/lines.ts';
import type { Location } from '../../../support/location.ts';
import { remembered } from '../../../support/remembered.ts';

export interface Source {
  readonly file: string;
  readonly text: string;
  /** Strings in triple quotes are taken as written, as they were before KCL 0.12.4. */
  readonly keepsIndentation?: boolean;
}

/** A point in a source. Lines and columns are counted only when someone asks. */
export interface Place {
  readonly source: Source;
  readonly offset: number;
}

export function sourceOf(file: string, text: string, keepsIndentation = false): Source {
  return { file, text: text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), keepsIndentation };
}

const lineIndexes = new WeakMap<Source, Lines>();

export function locationOf({ source, offset }: Place): Location {
  return { file: source.file, ...remembered(lineIndexes, source, ({ text }) => new Lines(text)).positionOf(offset) };
}
