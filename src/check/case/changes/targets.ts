import type { ResourceChange } from '../../../diff/change.ts';
import { externalIdentityOf } from '../../../diff/external-identity.ts';
import { placeOf } from '../../../diff/real-resource.ts';
import type { ResourcePair } from '../../../diff/settled.ts';
import { isUsage } from '../../../diff/stakes.ts';
import { type JsonObject, objectAt } from '../../../manifests/json.ts';

/** Which real thing a change puts at stake, so that its approval holds for no other. A new Usage may stand in for an old one. */
export function targetOf(
  { action, destructive }: ResourceChange,
  { before = {}, after = {} }: Pick<ResourcePair, 'before' | 'after'>,
): JsonObject | undefined {
  if (action === 'create') return isUsage(after) ? objectAt(after, 'spec') : undefined;
  if (action === 'update' && !destructive) return undefined;
  const identity = externalIdentityOf(before);
  const guarded = isUsage(before) ? objectAt(before, 'spec', 'of') : undefined;
  return { ...identity, place: { ...placeOf(before), ...objectAt(identity, 'place') }, ...(guarded && { guarded }) };
}
