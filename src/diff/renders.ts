import type { RenderResult } from '../engine/reconcile/reconcile.ts';
import { own, sortedKeys } from '../manifests/json.ts';
import type { FieldChange, ResourceChange } from './change.ts';
import { diffComposites } from './composite.ts';
import { diffConnectionDetails } from './connection-details.ts';
import { creation, deletion, transition } from './resources.ts';

export interface RenderComparison {
  readonly changes: readonly ResourceChange[];
  readonly composite: readonly FieldChange[];
}

/** What differs between two renders, with resources matched by key. */
export function compareRenders(base: RenderResult, head: RenderResult): RenderComparison {
  const changes = sortedKeys({ ...base.resources, ...head.resources }).flatMap((key) => {
    const [before, after] = [own(base.resources, key), own(head.resources, key)];
    if (before && after) return transition(key, before, after, {});
    return before ? [deletion(key, before)] : [creation(key, after ?? {})];
  });
  const composite = [
    ...diffComposites(base.composite, head.composite),
    ...diffConnectionDetails(base.connectionDetails, head.connectionDetails),
  ];
  return { changes, composite };
}
