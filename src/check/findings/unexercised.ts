import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { groupBy } from '../../support/group-by.ts';
import { counted } from '../../support/text.ts';
import type { FileCoverage } from '../evidence.ts';

/** One warning for each file with changed lines that no case ran. */
export function unexercisedChanges(coverage: readonly FileCoverage[]): Diagnostic[] {
  return [...groupBy(coverage, ({ file }) => file)].flatMap(([file, ofCases]) => {
    const ran = new Set(ofCases.flatMap((ofCase) => ofCase.ran));
    const unrun = new Set(ofCases.flatMap((ofCase) => ofCase.unrun).filter((line) => !ran.has(line)));
    const lines = [...unrun].sort((left, right) => left - right);
    const [line] = lines;
    if (line === undefined) return [];
    return {
      code: 'unexercised-change',
      severity: 'warning' as const,
      message: `No case runs ${counted(lines.length, 'changed line')} of ${file}, so the effect of that change is unknown.`,
      fix: `Add an XR, or a mock in crosscheck.yaml, that reaches ${lines.length > 1 ? 'lines' : 'line'} ${rangesOf(lines)}.`,
      file,
      line,
    };
  });
}

/** Such as `4-7, 12`. */
function rangesOf(lines: readonly number[]): string {
  const stretches = groupBy(lines.entries(), ([index, line]) => line - index).values();
  return [...stretches].map((stretch) => [...new Set([stretch[0]?.[1], stretch.at(-1)?.[1]])].join('-')).join(', ');
}
