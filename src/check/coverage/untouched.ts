import { asideOf } from '../../diagnostics/inspect.ts';
import type { Step } from '../../engine/composition.ts';
import type { StepRun } from '../../engine/pipeline/trace.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import { isChanged } from '../changed-lines.ts';
import type { Plan } from '../plan.ts';
import type { Covered } from './covered.ts';
import { type Place, placeOf } from './places.ts';

type Answers = Partial<Record<Covered['side'], boolean>>;

/** By plan, step and compiled program. */
const known = new WeakMap<Plan, WeakMap<Step, WeakMap<object, Answers>>>();

/** Whether a step ran a KCL program of which the change touches no line, so that no run of it needs an inspection. */
export function isUntouchedProgram(plan: Plan, side: Covered['side'], run: StepRun): boolean {
  const program = asideOf(run, 'program');
  if (program === undefined) return false;
  const ofPlan = remembered(known, plan, () => new WeakMap<Step, WeakMap<object, Answers>>());
  const ofStep = remembered(ofPlan, run.step, () => new WeakMap<object, Answers>());
  const hasChange = ([file, places]: [string, Place[]]): boolean => {
    const first = places.reduce((least, { line }) => Math.min(least, line), Infinity);
    const last = places.reduce((most, { lastLine }) => Math.max(most, lastLine), 0);
    for (let line = first; line <= last; line++) if (isChanged(plan, side, { file, line })) return true;
    return false;
  };
  const places = (): Place[] => program.lines().map((origin) => placeOf(run.step, origin));
  const answers = remembered(ofStep, program.code, (): Answers => ({}));
  return (answers[side] ??= ![...groupBy(places(), ({ file }) => file)].some(hasChange));
}
