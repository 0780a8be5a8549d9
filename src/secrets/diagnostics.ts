import type { FileReader } from '../support/bundle.ts';
import { excerptOf } from '../support/excerpt.ts';
import type { Masker } from './masker.ts';

/** The fields of a diagnostic that can hold users' text. */
interface Quoting {
  readonly message: string;
  readonly fix?: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly excerpt?: string;
}

/** Excerpts are cut again from the masked file, because a few lines alone do not show that they are in a Secret. */
export function maskDiagnostics<T extends Quoting>(
  diagnostics: readonly T[],
  files: Pick<FileReader, 'get'>,
  masker: Masker,
): T[] {
  const sources = new Map<string, string>();
  const excerptFor = ({ file = '', line = 1, column }: T): string | undefined => {
    if (!sources.has(file)) sources.set(file, masker.source(files.get(file) ?? ''));
    const source = sources.get(file);
    return source ? excerptOf(source, { line, column }) : undefined;
  };
  return diagnostics.map((diagnostic) => ({
    ...diagnostic,
    message: masker.text(diagnostic.message),
    ...(diagnostic.fix !== undefined && { fix: masker.text(diagnostic.fix) }),
    ...(diagnostic.file !== undefined && { file: masker.name(diagnostic.file) }),
    ...(diagnostic.excerpt !== undefined && { excerpt: excerptFor(diagnostic) }),
  }));
}
