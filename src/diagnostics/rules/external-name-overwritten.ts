import { isOnlyObserved } from '../../diff/deletion.ts';
import { EXTERNAL_NAME_ANNOTATION } from '../../engine/crossplane.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { type JsonObject, objectAt, own } from '../../manifests/json.ts';
import { annotationOf, nameOf } from '../../manifests/kubernetes.ts';
import { namingOf } from '../../providers/naming.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { type Composed, locateResource, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

const externalNameOf = (resource: JsonObject = {}): string => annotationOf(resource, EXTERNAL_NAME_ANNOTATION);

/**
 * Setting the external name to `metadata.name` is no change for most kinds. Where the provider had recorded an id, it
 * takes that id's place. `fresh` is the head settled from nothing, which tells this from copying back what is observed.
 */
export function* externalNameOverwritten(evidence: ChangeEvidence, fresh: Settlement): Iterable<Diagnostic> {
  for (const { before, after } of survivors(evidence)) {
    const [was, now] = [before.resource.stored.object, after.resource.stored.object];
    const name = externalNameOf(now);
    if (name !== nameOf(now) || externalNameOf(was) !== '' || namingOf(now) !== false || isOnlyObserved(was)) continue;
    // Some of these kinds record one of their parameters, such as `name`.
    const isParameter = Object.entries(objectAt(now, 'spec', 'forProvider') ?? {}).some(
      ([field, value]) => value === name && field !== 'identifier',
    );
    if (isParameter || externalNameOf(asFirstComposed(after, fresh)) !== name) continue;
    yield {
      code: 'may-move-resource',
      severity: 'warning',
      message: `The external name of "${after.path}" is set to its metadata.name, in place of the id that the provider recorded. The provider then loses track of the real resource.`,
      fix: 'Leave the annotation out, or give it the value that the live object has.',
      ...locateResource(after.pass, after.key, ['metadata', 'annotations', EXTERNAL_NAME_ANNOTATION]),
    };
  }
}

function asFirstComposed({ key, pass }: Composed, { passes }: Settlement): JsonObject | undefined {
  return passes
    .filter(({ prefix }) => prefix === pass.prefix)
    .map(({ reconciliation }) => own(reconciliation.result?.resources, key))
    .find((resource) => resource !== undefined);
}
