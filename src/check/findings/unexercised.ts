import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { groupBy } from '../../support/group-by.ts';
import { counted } from '../../support/text.ts';
import { counterpartOf, textOfLine } from '../changed-lines.ts';
import { digestOf } from '../digests.ts';
import type { FileCoverage } from '../evidence.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';

interface Unreached extends Pick<FileCoverage, 'side' | 'file'> {
  readonly lines: readonly number[];
}

/** One warning for each file with new or edited lines that no case ran. */
export function unexercisedChanges(coverage: readonly FileCoverage[]): Diagnostic[] {
  return unreachedIn(coverage)
    .filter(({ side }) => side === 'head')
    .map(({ file, lines }) => ({
      code: 'unexercised-change',
      severity: 'warning',
      message: `No case runs ${counted(lines.length, 'changed line')} of ${file}, so the effect of that change is unknown.`,
      fix: `Add an XR, or a mock in crosscheck.yaml, that reaches ${describeLines(lines)}.`,
      file,
      line: lines[0],
    }));
}

/** Changed or removed code that neither a real nor a generated XR reached. No XR depends on a new Composition yet. */
export function unreachedCode({ head, base, masker }: Plan, coverage: readonly FileCoverage[]): BundleConcern[] {
  if (base === undefined) return [];
  const isNewComposition = (file: string): boolean =>
    head.documents.byRole.composition.some((found) => found.file === file) &&
    counterpartOf(head, base, file) === undefined;
  const unreached = unreachedIn(coverage).filter(({ side, file }) => side === 'base' || !isNewComposition(file));
  return [...groupBy(unreached, ({ file }) => file)].map(([file, sides]) => {
    const { side, lines } = sides.find((each) => each.side === 'head') ?? sides[0] ?? { side: 'head', lines: [] };
    const what = side === 'head' ? 'changed' : "base's";
    // By their text, so that an approval outlasts an edit above them.
    const texts = sides.flatMap((each) =>
      each.lines.map((line) =>
        masker.text(`${each.side} ${textOfLine(each.side === 'head' ? head : base, { file, line })}`),
      ),
    );
    return {
      reason: 'unread',
      summary: `No XR reaches the ${what} ${describeLines(lines)} of ${masker.name(file)}, so the effect of that change is unknown.`,
      digest: digestOf(...texts),
    };
  });
}

function unreachedIn(coverage: readonly FileCoverage[]): Unreached[] {
  return [...groupBy(coverage, ({ side, file }) => `${side} ${file}`)]
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .flatMap(([, ofCases]) => {
      const ran = new Set(ofCases.flatMap((ofCase) => ofCase.ran));
      const unrun = new Set(ofCases.flatMap((ofCase) => ofCase.unrun).filter((line) => !ran.has(line)));
      const [first] = ofCases;
      return first && unrun.size > 0 ? [{ ...first, lines: [...unrun].sort((left, right) => left - right) }] : [];
    });
}

const describeLines = (lines: readonly number[]): string => `${lines.length > 1 ? 'lines' : 'line'} ${rangesOf(lines)}`;

/** Such as `4-7, 12`. */
function rangesOf(lines: readonly number[]): string {
  const stretches = groupBy(lines.entries(), ([index, line]) => line - index).values();
  return [...stretches].map((stretch) => [...new Set([stretch[0]?.[1], stretch.at(-1)?.[1]])].join('-')).join(', ');
}
