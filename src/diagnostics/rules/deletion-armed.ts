import { isProtectionLost } from '../../diff/deletion.ts';
import { type JsonObject, valueAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateResource, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

const KEEP_IT =
  'To keep it, set managementPolicies without Delete or, on a cluster-scoped kind, deletionPolicy: Orphan.';

/** The change drops the policy that kept the real resource on deletion, often by leaving a field to its default. */
export function* deletionArmed(evidence: ChangeEvidence): Iterable<Diagnostic> {
  for (const { before, after } of survivors(evidence)) {
    if (!isProtectionLost(before.resource.stored.object, after.resource.stored.object)) continue;
    yield {
      code: 'deletion-armed',
      severity: 'warning',
      message: `Deleting "${after.path}" used to keep the real resource. From now on it deletes it.`,
      fix: KEEP_IT,
      ...locateResource(after.pass, after.key, ['spec', policyOf(after.resource.desired)]),
    };
  }
}

/** The same where a new object takes over the real resource of an old one. */
export function armedByAdoption(oldKey: string, newKey: string): Diagnostic {
  return {
    code: 'deletion-armed',
    severity: 'warning',
    message: `Deleting the old "${oldKey}" keeps the real resource. Deleting the new "${newKey}", which takes its place, deletes the real resource.`,
    fix: KEEP_IT,
  };
}

function policyOf(resource: JsonObject): string {
  const written = ['managementPolicy', 'managementPolicies'].find((field) => valueAt(resource, 'spec', field));
  return written ?? 'deletionPolicy';
}
