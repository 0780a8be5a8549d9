import { asideOf, inspectionOf } from '../../diagnostics/inspect.ts';
import type { Step } from '../../engine/composition.ts';
import { RUN, type StepRun, type StepTrace } from '../../engine/pipeline/trace.ts';
import type { Pass } from '../../engine/settle/live.ts';
import type { World } from '../../engine/settle/world.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import type { Revision } from '../../repository/revision.ts';
import { bisect } from '../../support/bisect.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import type { Side } from '../case/run/side.ts';
import { isChanged, isInOtherSide, isWrappedInOtherSide, textOfLine } from '../changed-lines.ts';
import type { Plan } from '../plan.ts';
import type { Covered } from './covered.ts';
import { withoutDeadPatches } from './dead-patches.ts';
import { type Point, type Reached, reachedInCode, reachedInConditions } from './points.ts';
import { changedInProgram } from './programs/changed-code.ts';
import { onlyRelaxesRefusal } from './refusals.ts';
import { isUntouchedProgram } from './untouched.ts';

type SideName = Covered['side'];

/** Other conditions have lines of their own behind them, or like operands are mostly fallbacks for what an XRD rules out. */
const MUST_BE_REACHED: ReadonlySet<Point['kind']> = new Set(['line', 'comparison', 'guard', 'entry', 'variable']);
/** How far a template got in each block tells these, but not what it compared. */
const TOLD_BY_ROUTE: ReadonlySet<Point['kind']> = new Set(['line', 'variable']);
const OPENS_BLOCK = /\{\{-?\s*(else\s+)?(if|with|range)\b(?!.*\bend\b)|^(if|elif)\b.*:$/;

/** The code that a change adds or removes, by whether the runs of a case reached it. */
export function coverageOf(plan: Plan, sides: Partial<Record<SideName, Side>>): Covered[] {
  return (['base', 'head'] as const).flatMap((name) => {
    const side = sides[name];
    return side && plan.base ? coverageOfSide(plan, name, side) : [];
  });
}

function coverageOfSide(plan: Plan, side: SideName, { settlements }: Side): Covered[] {
  // Removing a whole Composition is judged by what becomes of its XRs, whatever its code was.
  const isKept = ({ input }: Pass): boolean =>
    side === 'head' || compositionNamesIn(plan.head).has(nameOf(input.composition.manifest.object));
  const records = settlements.flatMap(({ passes, setup: { world } }) =>
    passes.filter(isKept).flatMap(({ reconciliation }) => reconciliation.trace.map((record) => ({ record, world }))),
  );
  const found = new Map<string, Covered>();
  for (const ofStep of groupBy(records, ({ record }) => record[RUN].step).values()) {
    // The last run mostly reaches the most, and once all is reached the others can add nothing.
    for (const { record, world } of ofStep.toReversed()) {
      const changed = changedIn(plan, side, record, world);
      for (const [point, reached] of changed)
        for (const covered of coveredBy(record, side, point, reached))
          if (!found.get(point.id)?.reached) found.set(point.id, covered);
      if (changed.every(([{ id }, reached]) => reached === undefined || found.get(id)?.reached)) break;
    }
  }
  return [...found.values()];
}

const namesByRevision = new WeakMap<Revision, ReadonlySet<string>>();

const compositionNamesIn = (revision: Revision): ReadonlySet<string> =>
  remembered(
    namesByRevision,
    revision,
    ({ documents }) => new Set(documents.byRole.composition.map(({ object }) => nameOf(object))),
  );

/** A run that failed says nothing of the code after the failure. */
export function coveredBy(
  { status }: StepTrace,
  side: SideName,
  { file, line, inString, branch }: Point,
  reached: boolean | undefined,
): Covered[] {
  return reached === undefined || (!reached && status === 'failed')
    ? []
    : [{ side, file, line, inString, branch, reached }];
}

/** The points of one run that the change touches, and that some XR must reach. */
export function changedIn(plan: Plan, side: SideName, record: StepTrace, world: World): Reached {
  const run = record[RUN];
  return [
    ...(changedInProgram(plan, side, run) ?? withoutDeadPatches(changedInCode(plan, side, run), run, world)),
    ...changedAmong(plan, side, reachedInConditions(record)),
  ];
}

type ByRoute = WeakMap<object, Map<string, Reached>>;

/** By plan, step, template, side and route, which together decide what is kept. */
const known = new WeakMap<Plan, WeakMap<Step, ByRoute>>();

/** Inspecting a run repeats it, which is spared where an earlier run must have had the same result. */
function changedInCode(plan: Plan, side: SideName, run: StepRun): Reached {
  if (isUntouchedProgram(plan, side, run)) return [];
  const taken = asideOf(run, 'route');
  const byRoute = remembered(
    remembered(known, plan, () => new WeakMap<Step, ByRoute>()),
    run.step,
    (): ByRoute => new WeakMap(),
  );
  const earlier = remembered(byRoute, taken?.code ?? run.step, () => new Map<string, Reached>());
  const key = `${side} ${run.pinned} ${taken?.route()}`;
  const same = earlier.get(key);
  if (same) return same;

  const changed = changedAmong(plan, side, reachedInCode(run));
  const hasUnchangedPatches = changed.length === 0 && inspectionOf(run)?.isOfPatches;
  const isTold = ({ kind }: Point): boolean => TOLD_BY_ROUTE.has(kind) || (kind === 'entry' && !taken?.mayUseTable);
  if (taken ? changed.every(([point]) => isTold(point)) : hasUnchangedPatches) earlier.set(key, changed);
  return changed;
}

/** What the base's condition composed is unknown until it has held, so the first line under a changed one counts too. */
function changedAmong(plan: Plan, side: SideName, points: Reached): Reached {
  const { base } = plan;
  const isTouched = ({ file, line: first, lastLine, inString, origin }: Point): boolean => {
    // An edit moves the line breaks in the rest of such a string.
    if (inString && isInOtherSide(plan, side, file, inString.text)) return false;
    for (let line = first; line <= lastLine; line++)
      if (
        isChanged(plan, side, { file, line }) &&
        !(origin.position && isWrappedInOtherSide(plan, side, { file, line }))
      )
        return true;
    return false;
  };
  const changed = points.filter(
    ([point]) =>
      MUST_BE_REACHED.has(point.kind) && !point.isDead && isTouched(point) && !onlyRelaxesRefusal(plan, side, point),
  );
  const openers = changed.filter(
    ([point]) => base && side === 'base' && point.kind === 'line' && OPENS_BLOCK.test(textOfLine(base, point)),
  );
  if (openers.length === 0) return changed;
  const lines = points.filter(([{ kind }]) => kind === 'line').sort(([left], [right]) => compareLines(left, right));
  const byFile = groupBy(lines, ([{ file }]) => file);
  const guarded = openers.flatMap(([opener]) => {
    const inFile = byFile.get(opener.file) ?? [];
    const next = bisect(inFile, ([other]) => compareLines(other, opener) > 0);
    return inFile.slice(next, next + 1);
  });
  return [...new Set([...changed, ...guarded])];
}

const compareLines = (left: Point, right: Point): number =>
  left.line - right.line || (left.inString?.line ?? 0) - (right.inString?.line ?? 0);
