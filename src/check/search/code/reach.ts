import type { Settlement } from '../../../engine/settle/settle.ts';
import { kindOf, nameOf } from '../../../manifests/kubernetes.ts';
import type { Side } from '../../case/run/side.ts';
import { textOfLine } from '../../changed-lines.ts';
import { changedIn, coveredBy } from '../../coverage/changed.ts';
import { idOf, type Point, pointsOf } from '../../coverage/points.ts';
import type { Covered } from '../../evidence.ts';
import type { Sides } from '../trial.ts';

/** How far a trial got, going by its last reconcile on each side. */
export interface Reach {
  /** Its lines and branches, the kinds that it composed and the objects that it read. */
  readonly marks: readonly string[];
  /** The text of each line that it ran. */
  readonly lines: ReadonlySet<string>;
  readonly changed: readonly Covered[];
  /** The outcomes of the conditions that it evaluated, each with the text of its line. */
  readonly outcomes: readonly Outcome[];
}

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

const isCondition = ({ kind }: Point): boolean => kind === 'condition' || kind === 'guard';

export function reachOf(sides: Sides): Reach {
  const [marks, lines, changed, outcomes] = [[] as string[], new Set<string>(), [] as Covered[], [] as Outcome[]];
  for (const { name, side, settlement } of settledSides(sides)) {
    const { lastPass, resources } = settlement.live;
    for (const record of lastPass.reconciliation.trace) {
      const all = pointsOf(record);
      const evaluated = new Set<string>();
      for (const point of all.filter(({ reached }) => reached)) {
        marks.push(`${name} ${idOf(point)}`);
        if (point.kind === 'line') lines.add(textOfLine(side.inputs.revision, point));
        else if (isCondition(point)) evaluated.add(idOf({ ...point, branch: undefined }));
      }
      for (const point of all.filter(
        (each) => isCondition(each) && evaluated.has(idOf({ ...each, branch: undefined })),
      )) {
        const text = textOfLine(side.inputs.revision, point);
        outcomes.push(...coveredBy(record, name, point).map((covered) => ({ ...covered, text })));
      }
      const points = changedIn(side.context.plan, name, record, settlement.setup.world);
      changed.push(...points.flatMap((point) => coveredBy(record, name, point)));
    }
    for (const { desired } of resources.values()) marks.push(`${name} ${kindOf(desired)}`);
    for (const { file, object } of side.inputs.manifests)
      marks.push(`${name} ${file} ${object === side.case.xr.object ? '' : nameOf(object)}`);
  }
  return { marks, lines, changed, outcomes };
}
