import { fateOf } from '../../diff/deletion.ts';
import { type JsonObject, valueAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateResource, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

/** The change drops the policy that kept the real resource on deletion, often by leaving a field to its default. */
export function* deletionArmed(evidence: ChangeEvidence): Iterable<Diagnostic> {
  for (const { before, after } of survivors(evidence)) {
    if (fateOf(before.resource.stored.object) !== 'kept' || fateOf(after.resource.stored.object) !== 'deleted')
      continue;
    yield {
      code: 'deletion-armed',
      severity: 'warning',
      message: `Deleting "${after.path}" used to keep the real resource. From now on it deletes it.`,
      fix: 'To keep it, set deletionPolicy: Orphan, or managementPolicies without Delete.',
      ...locateResource(after.pass, after.key, ['spec', policyOf(after.resource.desired)]),
    };
  }
}

function policyOf(resource: JsonObject): string {
  return valueAt(resource, 'spec', 'managementPolicies') === undefined ? 'deletionPolicy' : 'managementPolicies';
}
