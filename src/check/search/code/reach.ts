import { RUN, type StepTrace } from '../../../engine/pipeline/trace.ts';
import { compositesIn } from '../../../engine/settle/live.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { kindOf } from '../../../manifests/kubernetes.ts';
import type { Side } from '../../case/run/side.ts';
import { textOfLine } from '../../changed-lines.ts';
import { changedIn, coveredBy } from '../../coverage/changed.ts';
import type { Covered } from '../../coverage/covered.ts';
import { idOf, type Point, reachedBy } from '../../coverage/points.ts';
import { changedInProgram } from '../../coverage/programs/changed-code.ts';
import type { Sides } from '../trial.ts';

/** How far a trial got, going by its last reconcile on each side. */
export interface Reach {
  /** The text of each line that it ran. */
  readonly lines: ReadonlySet<string>;
  readonly changed: readonly Changed[];
  /** The outcomes of the conditions on those lines, each with the text of its line. */
  readonly outcomes: readonly Outcome[];
}

export type Changed = Covered & Pick<Point, 'conditions' | 'needs' | 'refuses'>;

export interface Outcome extends Covered {
  readonly text: string;
}

/** The sides of a trial that have run, each with its first settlement. */
export function settledSides(sides: Sides): { name: Covered['side']; side: Side; settlement: Settlement }[] {
  return (['base', 'head'] as const).flatMap((name) => {
    const side = sides[name];
    const settlement = side?.settlements[0];
    return side && settlement ? { name, side, settlement } : [];
  });
}

/** The steps of an XR's last reconcile, and of those that are nested in it. */
export function lastStepsOf({ live }: Settlement): StepTrace[] {
  return compositesIn(live).flatMap(({ lastPass }) => lastPass.reconciliation.trace);
}

/** The lines and branches that one side of a trial reached, the kinds that it composed and the objects that it read. */
export function marksOf(side: Side, settlement: Settlement): unknown[] {
  const { plan } = side.context;
  const name = side.inputs.revision === plan.head ? 'head' : 'base';
  return [
    ...lastStepsOf(settlement)
      .flatMap((record) => [...reachedBy(record), ...(changedInProgram(plan, name, record[RUN]) ?? [])])
      .flatMap(([point, reached]) => (reached ? point : [])),
    ...[...settlement.live.resources.values()].map(({ desired }) => kindOf(desired)),
    ...side.inputs.manifests.filter((manifest) => manifest !== side.case.xr),
  ];
}

export function reachOf(sides: Sides): Reach {
  const [lines, changed, outcomes] = [new Set<string>(), [] as Changed[], [] as Outcome[]];
  for (const { name, side, settlement } of settledSides(sides)) {
    for (const record of settlement.live.lastPass.reconciliation.trace) {
      const all = reachedBy(record);
      const ran = all.filter(([{ kind }, reached]) => reached && kind === 'line').map(([point]) => point);
      const places = new Set(ran.map(({ id }) => id));
      for (const point of ran) lines.add(textOfLine(side.inputs.revision, point));
      for (const [point, reached] of all) {
        if (
          (point.kind !== 'condition' && point.kind !== 'guard') ||
          !places.has(idOf({ ...point, branch: undefined }))
        )
          continue;
        const text = textOfLine(side.inputs.revision, point);
        outcomes.push(...coveredBy(record, name, point, reached).map((covered) => ({ ...covered, text })));
      }
      for (const [point, reached] of changedIn(side.context.plan, name, record, settlement.setup.world))
        changed.push(
          ...coveredBy(record, name, point, reached).map((covered) => ({
            ...covered,
            conditions: point.conditions,
            needs: point.needs,
            refuses: point.refuses,
          })),
        );
    }
  }
  return { lines, changed, outcomes };
}
