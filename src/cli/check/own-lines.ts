import { diffArrays } from 'diff';
import type { CheckReport } from '../../check/report.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { Bundle } from '../../support/bundle.ts';
import { remembered } from '../../support/remembered.ts';

/** Past this, lines keep their numbers, which keeps the comparison quick. */
const MAX_EDITS = 2000;

/** Moves the places in a report from the merged files to the change's own, where a forge shows its annotations. */
export function withOwnLines(report: CheckReport, merged: Bundle, own: Bundle): CheckReport {
  const byFile = new Map<string, readonly number[]>();
  const moved = <Place extends Pick<Diagnostic, 'file' | 'line'>>(place: Place): Place => {
    const { file, line } = place;
    if (file === undefined || line === undefined) return place;
    const lines = remembered(byFile, file, () => ownLines(merged.get(file), own.get(file)));
    return { ...place, line: lines[line - 1] ?? line };
  };
  return {
    ...report,
    diagnostics: report.diagnostics.map(moved),
    groups: report.groups.map((group) => ({ ...group, causes: group.causes?.map(moved) })),
    cases: report.cases.map((found) => ({ ...moved(found), diagnostics: found.diagnostics.map(moved) })),
  };
}

/** The own number of each merged line. A line that only the target has takes the number of the one above it. */
function ownLines(merged: string | undefined, own: string | undefined): number[] {
  if (merged === undefined || own === undefined || merged === own) return [];
  let line = 0;
  const parts = diffArrays(own.split('\n'), merged.split('\n'), { maxEditLength: MAX_EDITS }) ?? [];
  return parts.flatMap(({ added, removed, value }) => {
    const numbers = value.map(() => (added ? Math.max(line, 1) : ++line));
    return removed ? [] : numbers;
  });
}
