import { asideOf, inspectionOf } from '../../diagnostics/inspect.ts';
import type { Step } from '../../engine/composition.ts';
import { locateOrigin } from '../../engine/pipeline.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { RUN, type StepRun } from '../../engine/trace.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Location } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { isChanged } from '../changed-lines.ts';
import type { FileCoverage } from '../evidence.ts';
import type { Plan } from '../plan.ts';

interface ChangedLine extends Location {
  readonly ran: boolean;
}

type Routes = Map<string, readonly ChangedLine[]>;

/** By plan, step, template and route, which together decide the changed lines that a run reaches. */
const known = new WeakMap<Plan, WeakMap<Step, WeakMap<object, Routes>>>();

/** The changed lines of templates and KCL that a case's runs under the head reached, and those that they did not. */
export function coverageOf(plan: Plan, settlements: readonly Settlement[]): FileCoverage[] {
  const runs = settlements
    .flatMap(({ passes }) => passes)
    .flatMap(({ reconciliation }) => reconciliation.trace)
    .flatMap(({ status, [RUN]: run }) => (status === 'ran' ? [run] : []));
  const files = new Map<string, Map<number, boolean>>();
  for (const ofStep of groupBy(runs, ({ step }) => step).values()) {
    // The last run mostly reaches the most, and once every changed line has run the others can add nothing.
    for (const run of ofStep.toReversed()) {
      const reached = changedLinesOf(plan, run).map(({ file, line, ran }) => {
        const lines = remembered(files, file, () => new Map<number, boolean>());
        return lines.set(line, ran || lines.get(line) === true).get(line);
      });
      if (!reached.includes(false)) break;
    }
  }
  return [...files].map(([file, lines]) => {
    const those = (wanted: boolean): number[] => [...lines].flatMap(([line, ran]) => (ran === wanted ? [line] : []));
    return { file, ran: those(true), unrun: those(false) };
  });
}

function changedLinesOf(plan: Plan, run: StepRun): readonly ChangedLine[] {
  const inspect = (): ChangedLine[] =>
    (inspectionOf(run)?.lines() ?? [])
      .map(({ origin, ran }) => ({ ...locateOrigin(run.step, origin), ran }))
      .filter((location) => isChanged(plan, location));
  const taken = asideOf(run, 'route');
  if (taken === undefined) return inspect();
  const steps = remembered(known, plan, () => new WeakMap<Step, WeakMap<object, Routes>>());
  const templates = remembered(steps, run.step, () => new WeakMap<object, Routes>());
  return remembered(
    remembered(templates, taken.code, (): Routes => new Map()),
    taken.route(),
    inspect,
  );
}
