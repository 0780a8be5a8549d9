import type { ResourceChange } from './change.ts';

/** What a change means for the real resource. Each reads after "is" or "would be". */
export type Outcome =
  | 'created'
  | 'possibly created'
  | 'updated'
  | 'deleted'
  | 'abandoned'
  | 'in need of a replacement'
  | 'adopted'
  | 'possibly adopted'
  | 'handed over'
  | 'no longer managed';

const OF_ACTIONS = { create: 'created', update: 'updated', delete: 'deleted', abandon: 'abandoned' } as const;

export function outcomeOf(change: ResourceChange): Outcome {
  const { action, destructive, replacing, predecessor, successor, stake, mayExist } = change;
  if (mayExist) return 'possibly created';
  if (replacing) return 'in need of a replacement';
  if (predecessor?.adoption === 'certain') return 'adopted';
  if (predecessor?.adoption === 'possible') return 'possibly adopted';
  // What has a stake is really deleted, even where that is harmless, as for a Usage that only orders deletions.
  if (action !== 'delete' || destructive || stake) return OF_ACTIONS[action];
  return successor?.adoption === 'certain' ? 'handed over' : 'no longer managed';
}
