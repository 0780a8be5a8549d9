import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import { counted, describeLines } from '../../support/text.ts';
import { hunksAt } from '../causes/hunks.ts';
import { counterpartOf } from '../changed-lines.ts';
import { digestOf } from '../digests.ts';
import type { CodeEvidence } from '../evidence.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';

/** What nothing reached of one file on one side: whole lines if there are any, or else branches. */
type Unreached = readonly [Missed, ...Missed[]];
type Missed = CodeEvidence & NonNullable<CodeEvidence['unreached']>;

/** One warning for each file with new or edited code that no case ran. */
export function unexercisedChanges(coverage: readonly CodeEvidence[]): Diagnostic[] {
  return unreachedIn(coverage)
    .filter(([{ side }]) => side === 'head')
    .map((unreached) => {
      const [{ file, line, branch }] = unreached;
      const lines = linesOf(unreached);
      const what = branch === undefined ? `runs ${counted(lines.length, 'changed line')} of` : `${branch} in`;
      return {
        code: 'unexercised-change',
        severity: 'warning',
        message: `No case ${what} ${file}, so the effect of that change is unknown.`,
        fix: `Add an XR, or a mock in crosscheck.yaml, that ${branch ?? `reaches ${describeLines(lines)}`}.`,
        file,
        line,
      };
    });
}

/** Changed or removed code that neither a real nor a generated XR reached. No XR depends on a new Composition yet. */
export function unreachedCode(plan: Plan, coverage: readonly CodeEvidence[]): BundleConcern[] {
  const { head, base, masker } = plan;
  if (base === undefined) return [];
  const isNewComposition = (file: string): boolean =>
    head.documents.byRole.composition.some((found) => found.file === file) &&
    counterpartOf(head, base, file) === undefined;
  const all = unreachedIn(coverage).filter(([{ side, file }]) => side === 'base' || !isNewComposition(file));
  return [...groupBy(all, ([{ file }]) => file).values()].map((sides) => {
    // The head's lines come first, then the base's, and then branches.
    const rankOf = ([{ side, branch }]: Unreached): number => (branch ? 2 : 0) + (side === 'head' ? 0 : 1);
    const told = sides.reduce((best, other) => (rankOf(other) < rankOf(best) ? other : best));
    const [{ side, file, branch }] = told;
    const place = `the ${side === 'head' ? 'changed' : "base's"} ${describeLines(linesOf(told))} of ${masker.name(file)}`;
    const others = told.length > 1 ? `, nor takes ${counted(told.length - 1, 'other branch', 'other branches')},` : '';
    return {
      reason: 'unread',
      summary: `No XR ${branch ? `${masker.text(branch)}${others} in` : 'reaches'} ${place}, so the effect of that change is unknown.`,
      // By their text, so that an approval outlasts an edit above them.
      digest: digestOf(...sides.flat().map(({ digest }) => digest)),
      hunks: sides.flat().flatMap((point) => hunksAt(plan, point, point.line, point.line)),
    };
  });
}

function unreachedIn(coverage: readonly CodeEvidence[]): Unreached[] {
  return [...groupBy(coverage, ({ side, file }) => `${side} ${file}`)]
    .sort(([left], [right]) => compareBytewise(left, right))
    .flatMap(([, ofFile]): Unreached[] => {
      const unreached = [...groupBy(ofFile, ({ id }) => id).values()]
        .flatMap(([first, ...others]): Missed[] =>
          first?.unreached && others.every((other) => other.unreached) ? [{ ...first, ...first.unreached }] : [],
        )
        .sort((left, right) => left.line - right.line || compareBytewise(left.digest, right.digest));
      const lines = unreached.filter(({ branch }) => branch === undefined);
      const [first, ...rest] = lines.length > 0 ? lines : unreached;
      return first ? [[first, ...rest]] : [];
    });
}

const linesOf = (points: Unreached): number[] => [...new Set(points.map(({ line }) => line))];
