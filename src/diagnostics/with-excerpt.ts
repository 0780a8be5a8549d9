import type { FileReader } from '../support/bundle.ts';
import { excerptOf } from '../support/excerpt.ts';
import { POSITIONS } from '../support/location.ts';
import type { Diagnostic } from './diagnostic.ts';

/** A diagnostic as it is shown: with the lines around its location, and without what only serves to compare it. */
export function withExcerpt({ [POSITIONS]: _, ...diagnostic }: Diagnostic, files: Pick<FileReader, 'get'>): Diagnostic {
  const { file, line, column } = diagnostic;
  const text = file === undefined ? undefined : files.get(file);
  const excerpt = text === undefined || line === undefined ? undefined : excerptOf(text, { line, column });
  return excerpt === undefined ? diagnostic : { excerpt, ...diagnostic };
}
