import { type Json, objectAt } from '../../../manifests/json.ts';
import { settledSides } from '../code/reach.ts';
import type { Sides } from '../trial.ts';
import { type Edit, OUTPUTS, SECRET_REF } from './candidate.ts';
import { FREE_TEXT } from './samples.ts';

/** The conditions that providers set, each with its reasons. The first two are there on every resource. */
const REASONS: Readonly<Record<string, readonly [ifTrue: string | undefined, ifFalse: string]>> = {
  Synced: ['ReconcileSuccess', 'ReconcileError'],
  Ready: ['Available', 'Creating'],
  LastAsyncOperation: [undefined, 'AsyncCreateFailure'],
  AsyncOperation: [undefined, 'Ongoing'],
};

export const CONDITION_TYPES = Object.keys(REASONS);

/** Makes one condition false on every resource of a trial. */
export function withCondition(sides: Sides, failing: string): Edit[] {
  const conditions = Object.entries(REASONS).flatMap(([type, [ifTrue, ifFalse]]): Json[] => {
    if (type === failing) return [{ type, status: 'False', reason: ifFalse, message: 'example' }];
    return ifTrue === undefined ? [] : [{ type, status: 'True', reason: ifTrue }];
  });
  const keys = new Set(settledSides(sides).flatMap(({ settlement }) => [...settlement.live.resources.keys()]));
  return [...keys].map((key) => ({ path: [OUTPUTS, key, 'status', 'conditions'], value: conditions }));
}

/** Gives a connection detail to every resource of a trial that writes a Secret. */
export function withConnectionDetails(sides: Sides): Edit[] {
  return settledSides(sides)
    .flatMap(({ settlement }) => [...settlement.live.resources])
    .filter(([, { desired, nested }]) => !nested && objectAt(desired, 'spec', SECRET_REF))
    .map(([key]) => ({ path: [OUTPUTS, key, 'connectionDetails', FREE_TEXT], value: FREE_TEXT }));
}
