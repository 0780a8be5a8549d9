import type { Settlement } from '../../../engine/settle/settle.ts';
import { kindOf, nameOf } from '../../../manifests/kubernetes.ts';
import type { Side } from '../../case/run/side.ts';
import { textOfLine } from '../../changed-lines.ts';
import { changedIn, coveredBy } from '../../coverage/changed.ts';
import { idOf, pointsOf } from '../../coverage/points.ts';
import type { Covered } from '../../evidence.ts';
import type { Sides } from '../trial.ts';

/** How far a trial got, going by its last reconcile on each side. */
export interface Reach {
  /** Its lines and branches, the kinds that it composed and the objects that it read. */
  readonly marks: readonly string[];
  /** The text of each line that it ran. */
  readonly lines: ReadonlySet<string>;
  readonly changed: readonly Covered[];
}

/** The sides of a trial that have run, each with its first settlement. */
export function settledSides(sides: Sides): { name: Covered['side']; side: Side; settlement: Settlement }[] {
  return (['base', 'head'] as const).flatMap((name) => {
    const side = sides[name];
    const settlement = side?.settlements[0];
    return side && settlement ? { name, side, settlement } : [];
  });
}

export function reachOf(sides: Sides): Reach {
  const [marks, lines, changed] = [[] as string[], new Set<string>(), [] as Covered[]];
  for (const { name, side, settlement } of settledSides(sides)) {
    const { lastPass, resources } = settlement.live;
    for (const record of lastPass.reconciliation.trace) {
      for (const point of pointsOf(record).filter(({ reached }) => reached)) {
        marks.push(`${name} ${idOf(point)}`);
        if (point.kind === 'line') lines.add(textOfLine(side.inputs.revision, point));
      }
      const points = changedIn(side.context.plan, name, record, settlement.setup.world);
      changed.push(...points.flatMap((point) => coveredBy(record, name, point)));
    }
    for (const { desired } of resources.values()) marks.push(`${name} ${kindOf(desired)}`);
    for (const { file, object } of side.inputs.manifests)
      marks.push(`${name} ${file} ${object === side.case.xr.object ? '' : nameOf(object)}`);
  }
  return { marks, lines, changed };
}
