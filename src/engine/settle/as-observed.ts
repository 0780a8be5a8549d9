import { type JsonObject, overlay, without } from '../../manifests/json.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { LiveComposite, LiveResource, Seed, Seeds } from './live.ts';
import { presumedObject, resourceOfSeed } from './seeds.ts';
import type { Settlement } from './settle.ts';

/**
 * Puts the observed resources back as they were, where settling has updated or deleted them. That is the true state of
 * an XR that has not been following its Composition: one that is paused, failing or pinned to an older revision.
 */
export function asObserved(settlement: Settlement, seeds: Seeds): Settlement {
  return { ...settlement, setup: { ...settlement.setup, restored: seeds }, live: restore(settlement.live, seeds) };
}

/**
 * Puts back only the observed resources that settling has deleted. They exist, whatever the Composition says.
 * With `later`, it puts back only those which that state has.
 */
export function withStrays(settlement: Settlement, seeds: Seeds, later?: LiveComposite): Settlement {
  const strays = straysOf(settlement.live, seeds, later);
  return strays.size > 0 ? asObserved(settlement, strays) : settlement;
}

function straysOf(live: LiveComposite, seeds: Seeds, later: LiveComposite | undefined): Seeds {
  return new Map(
    [...seeds].flatMap(([key, seed]): [string, Seed][] => {
      const settled = live.resources.get(key);
      if (settled === undefined) return later === undefined || later.resources.has(key) ? [[key, seed]] : [];
      const nested = settled.nested && straysOf(settled.nested, seed.nested, later?.resources.get(key)?.nested);
      return nested?.size ? [[key, { ...seed, nested }]] : [];
    }),
  );
}

function restore(live: LiveComposite, seeds: Seeds): LiveComposite {
  const resources = new Map(live.resources);
  for (const [key, seed] of seeds) {
    const settled = live.resources.get(key);
    if (settled?.nested) {
      resources.set(key, { ...settled, nested: restore(settled.nested, seed.nested) });
      continue;
    }
    const object = settled ? presumedObject(seed, settled.desired) : seed.object;
    const observed = resourceOfSeed(live.lastPass.prefix + key, { ...seed, object }, live.world);
    const isPartial = observed.stored.owners.length === 0;
    const isSameKind = settled !== undefined && groupKindOf(settled.desired) === groupKindOf(seed.object);
    resources.set(key, isPartial && isSameKind ? completed(observed, settled) : observed);
  }
  return { ...live, resources };
}

/** A hand-written resource lists only some fields, so the others, and who owns them, are taken from the settled one. */
function completed(observed: LiveResource, settled: LiveResource): LiveResource {
  const written = (object: JsonObject): JsonObject => overlay(object, without(observed.stored.object, 'metadata'));
  const object = written(settled.stored.object);
  return {
    ...settled,
    desired: object,
    stored: { object, owners: settled.stored.owners },
    observed: written(settled.observed),
  };
}
