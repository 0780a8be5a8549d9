import type { Json } from '../../../manifests/json.ts';
import { settledSides } from '../code/reach.ts';
import type { Sides } from '../trial.ts';
import { type Edit, OUTPUTS } from './candidate.ts';

const REASONS: Readonly<Record<string, readonly [ifTrue: string, ifFalse: string]>> = {
  Ready: ['Available', 'Creating'],
  Synced: ['ReconcileSuccess', 'ReconcileError'],
};

/** Makes one condition false on every resource of a trial. */
export function withCondition(sides: Sides, failing: string): Edit[] {
  const conditions = Object.entries(REASONS).map(
    ([type, [ifTrue, ifFalse]]): Json =>
      type === failing
        ? { type, status: 'False', reason: ifFalse, message: 'example' }
        : { type, status: 'True', reason: ifTrue },
  );
  const keys = new Set(settledSides(sides).flatMap(({ settlement }) => [...settlement.live.resources.keys()]));
  return [...keys].map((key) => ({ path: [OUTPUTS, key, 'status', 'conditions'], value: conditions }));
}
