import type { CheckDiagnostic, CheckReport } from '../../check/report.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { editsBetween, lengthOf } from '../../diff/lines.ts';
import type { Bundle } from '../../support/bundle.ts';
import { remembered } from '../../support/remembered.ts';

/** Moves the places in a report from the merged files to the change's own, where a forge shows its annotations. */
export function withOwnLines(report: CheckReport, merged: Bundle, own: Bundle): CheckReport {
  const byFile = new Map<string, readonly number[]>();
  const moved = <Place extends Pick<Diagnostic, 'file' | 'line'>>(place: Place): Place => {
    const { file, line } = place;
    if (file === undefined || line === undefined) return place;
    const lines = remembered(byFile, file, () => ownLines(merged.get(file), own.get(file)));
    return { ...place, line: lines[line - 1] ?? line };
  };
  const withCauses = (diagnostic: CheckDiagnostic): CheckDiagnostic => ({
    ...moved(diagnostic),
    causes: diagnostic.causes?.map(moved),
  });
  return {
    ...report,
    diagnostics: report.diagnostics.map(moved),
    groups: report.groups.map((group) => ({ ...group, causes: group.causes?.map(moved) })),
    cases: report.cases.map((found) => ({ ...moved(found), diagnostics: found.diagnostics.map(withCauses) })),
  };
}

/**
 * The own number of each merged line. A line that only the target has takes the number of the one above it.
 * In a file that is rewritten, lines keep their numbers.
 */
function ownLines(merged: string | undefined, own: string | undefined): number[] {
  if (merged === undefined || own === undefined || merged === own) return [];
  const lines = merged.split('\n');
  const numbers: number[] = [];
  let shift = 0;
  for (const { base, head } of editsBetween(own.split('\n'), lines) ?? []) {
    while (numbers.length < head.start) numbers.push(numbers.length + 1 + shift);
    while (numbers.length < head.end) numbers.push(Math.max(base.end, 1));
    shift += lengthOf(base) - lengthOf(head);
  }
  return lines.map((_, index) => numbers[index] ?? index + 1 + shift);
}
