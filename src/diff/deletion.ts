import { type JsonObject, valueAt } from '../manifests/json.ts';
import { apiVersionOf, groupOf } from '../manifests/kubernetes.ts';
import { policiesOf } from '../providers/policies.ts';

/** What becomes of the real thing when its object is deleted. */
export type Fate = 'deleted' | 'kept' | 'paused';

export function fateOf(resource: JsonObject): Fate {
  const policies = policiesOf(resource);
  if (!policies.includes('*')) {
    if (policies.length === 0) return 'paused';
    // An explicit Delete wins over `deletionPolicy: Orphan`.
    return policies.includes('Delete') ? 'deleted' : 'kept';
  }
  return !isNamespacedKind(resource) && valueAt(resource, 'spec', 'deletionPolicy') === 'Orphan' ? 'kept' : 'deleted';
}

export function isProtectionLost(before: JsonObject, after: JsonObject): boolean {
  return fateOf(before) === 'kept' && fateOf(after) === 'deleted';
}

/** Whether a provider only reads the real thing, and never creates, changes or deletes it. */
export function isOnlyObserved(resource: JsonObject): boolean {
  const policies = policiesOf(resource);
  return policies.length > 0 && policies.every((policy) => policy === 'Observe' || policy === 'LateInitialize');
}

/** Providers put their namespaced kinds, which have no `deletionPolicy`, in groups with `.m.`. */
function isNamespacedKind(resource: JsonObject): boolean {
  return groupOf(apiVersionOf(resource)).includes('.m.');
}
