import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { asideOf, inspectionOf } from '../../diagnostics/inspect.ts';
import type { Step } from '../../engine/composition.ts';
import { locateOrigin } from '../../engine/pipeline.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { RUN, type StepRun } from '../../engine/trace.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import { counted } from '../../support/text.ts';
import { isChanged } from '../changed-lines.ts';
import { MarkKind } from '../marks.ts';
import type { Plan } from '../plan.ts';

/** The changed lines of code in one file. */
interface FileCoverage {
  readonly file: string;
  readonly ran: readonly number[];
  readonly unrun: readonly number[];
}

const coverageMarks = new MarkKind<FileCoverage>('coverage');
const byPlan = new WeakMap<Plan, Map<Step, StepCoverage>>();

/** What this process has seen of one step's changed lines. Once all have run, it stops looking. */
class StepCoverage {
  marks: readonly string[] = [];
  readonly #files = new Map<string, Map<number, boolean>>();
  readonly #routes = new Set<number>();
  #isComplete = false;

  add(plan: Plan, run: StepRun): void {
    const route = asideOf(run, 'route')?.route;
    if (this.#isComplete || (route !== undefined && this.#routes.has(route))) return;
    if (route !== undefined) this.#routes.add(route);
    for (const { origin, ran } of inspectionOf(run)?.lines() ?? []) {
      const location = locateOrigin(run.step, origin);
      if (!isChanged(plan, location)) continue;
      const lines = remembered(this.#files, location.file, () => new Map<number, boolean>());
      lines.set(location.line, ran || lines.get(location.line) === true);
    }
    const files = [...this.#files].map(([file, lines]): FileCoverage => {
      const those = (wanted: boolean): number[] => [...lines].flatMap(([line, ran]) => (ran === wanted ? [line] : []));
      return { file, ran: those(true), unrun: those(false) };
    });
    this.#isComplete = files.every(({ unrun }) => unrun.length === 0);
    this.marks = files.map((coverage) => coverageMarks.write(coverage));
  }
}

/** Marks the changed lines of templates and KCL that a case's runs under the head reached, and those they did not. */
export function markCoverage(plan: Plan, settlements: readonly Settlement[]): string[] {
  const steps = remembered(byPlan, plan, () => new Map<Step, StepCoverage>());
  const touched = new Set<StepCoverage>();
  for (const { reconciliation } of settlements.flatMap(({ passes }) => passes)) {
    for (const { status, [RUN]: run } of reconciliation.trace) {
      if (status !== 'ran') continue;
      const coverage = remembered(steps, run.step, () => new StepCoverage());
      coverage.add(plan, run);
      touched.add(coverage);
    }
  }
  return [...touched].flatMap(({ marks }) => marks);
}

/** One warning for each file with changed lines that no case ran. */
export function unexercisedChanges(reads: ReadonlySet<string>): Diagnostic[] {
  return [...groupBy(coverageMarks.readAll(reads), ({ file }) => file)].flatMap(([file, marks]) => {
    const ran = new Set(marks.flatMap((mark) => mark.ran));
    const unrun = new Set(marks.flatMap((mark) => mark.unrun).filter((line) => !ran.has(line)));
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
