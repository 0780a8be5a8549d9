import type { Diagnostic, FileCoverage } from '../../api/types.ts';

export type Mark = Diagnostic['severity'] | 'ran' | 'missed';

/** By line number. */
export type Marks = ReadonlyMap<number, Mark>;

/** What a render says of the lines of one file. An error outranks a warning, and that the coverage. */
export function marksOf(name: string, diagnostics: readonly Diagnostic[], coverage: readonly FileCoverage[]): Marks {
  const { ran = [], missed = [] } = coverage.find(({ file }) => file === name) ?? {};
  const linesWith = (wanted: Mark): number[] =>
    diagnostics.flatMap(({ file, line, severity }) => (file === name && severity === wanted && line) || []);
  const lines = { ran, missed, warning: linesWith('warning'), error: linesWith('error') };
  return new Map(Object.entries(lines).flatMap(([mark, numbers]) => numbers.map((line) => [line, mark as Mark])));
}
