import { asideOf, inspectionOf } from '../../diagnostics/inspect.ts';
import type { Step } from '../../engine/composition.ts';
import { locateOrigin } from '../../engine/pipeline.ts';
import { RUN, type StepRun } from '../../engine/trace.ts';
import type { Revision } from '../../repository/revision.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Location } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { isChanged, textOfLine } from '../changed-lines.ts';
import type { FileCoverage } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import type { Side } from './run/side.ts';

interface CodeLine extends Location {
  readonly ran: boolean;
  readonly text: string;
}

type Routes = Map<string, readonly CodeLine[]>;

/** By revision, step, template and route, which together decide the lines that a run reaches. */
const known = new WeakMap<Revision, WeakMap<Step, WeakMap<object, Routes>>>();

/** The lines of templates and KCL that a change adds or removes, by whether the runs of a case reached them. */
export function coverageOf(plan: Plan, sides: Partial<Record<FileCoverage['side'], Side>>): FileCoverage[] {
  return (['base', 'head'] as const).flatMap((name) => {
    const side = sides[name];
    return side && plan.base ? coverageOfSide(plan, name, side) : [];
  });
}

function coverageOfSide(plan: Plan, side: FileCoverage['side'], { settlements, inputs }: Side): FileCoverage[] {
  const records = settlements.flatMap(({ passes }) => passes).flatMap(({ reconciliation }) => reconciliation.trace);
  const runs = records.filter(({ status }) => status !== 'skipped').map((record) => record[RUN]);
  const failed = new Set(records.filter(({ status }) => status !== 'ran').map((record) => record[RUN]));
  const files = new Map<string, Map<number, boolean>>();
  for (const ofStep of groupBy(runs, ({ step }) => step).values()) {
    // The last run mostly reaches the most, and once every changed line has run the others can add nothing.
    for (const run of ofStep.toReversed()) {
      const changed = changedAmong(plan, side, linesOf(inputs.revision, run));
      // A run that failed says nothing of the lines after the failure.
      const reached = changed
        .filter(({ ran }) => ran || !failed.has(run))
        .map(({ file, line, ran }) => {
          const ofFile = remembered(files, file, () => new Map<number, boolean>());
          return ofFile.set(line, ran || ofFile.get(line) === true).get(line);
        });
      if (reached.length === changed.length && !reached.includes(false)) break;
    }
  }
  return [...files].map(([file, lines]) => {
    const those = (wanted: boolean): number[] => [...lines].flatMap(([line, ran]) => (ran === wanted ? [line] : []));
    return { side, file, ran: those(true), unrun: those(false) };
  });
}

const OPENS_BLOCK = /\{\{-?\s*(else\s+)?(if|with|range)\b(?!.*\bend\b)|^(if|elif)\b.*:$/;

/** What the base's condition composed is unknown until it has held, so the first line under a changed one counts too. */
export function changedAmong(plan: Plan, side: FileCoverage['side'], lines: readonly CodeLine[]): CodeLine[] {
  const changed = lines.filter((line) => isChanged(plan, side, line));
  const guarded = changed
    .filter(({ text }) => side === 'base' && OPENS_BLOCK.test(text))
    .flatMap(({ file, line }) => {
      const later = lines.filter((other) => other.file === file && other.line > line);
      return later.length === 0 ? [] : later.reduce((first, other) => (other.line < first.line ? other : first));
    });
  return [...new Set([...changed, ...guarded])];
}

/** Each line of a step's code, and whether a run reached it. */
export function linesOf(revision: Revision, run: StepRun): readonly CodeLine[] {
  const inspect = (): CodeLine[] =>
    (inspectionOf(run)?.lines() ?? []).map(({ origin, ran }) => {
      const location = locateOrigin(run.step, origin);
      return { ...location, ran, text: textOfLine(revision, location) };
    });
  const taken = asideOf(run, 'route');
  if (taken === undefined) return inspect();
  const steps = remembered(known, revision, () => new WeakMap<Step, WeakMap<object, Routes>>());
  const templates = remembered(steps, run.step, () => new WeakMap<object, Routes>());
  return remembered(
    remembered(templates, taken.code, (): Routes => new Map()),
    taken.route(),
    inspect,
  );
}
