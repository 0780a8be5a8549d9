import { areAtPeace, peacefulWishOf, sharedAddressOf } from '../../diff/real-resource.ts';
import { EXTERNAL_NAME_ANNOTATION } from '../../engine/crossplane.ts';
import { RUN } from '../../engine/pipeline/trace.ts';
import { fieldAt, startsWith } from '../../functions/paths.ts';
import { type JsonObject, objectAt, valueAt } from '../../manifests/json.ts';
import { annotationOf, nameOf } from '../../manifests/kubernetes.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Path } from '../../support/location.ts';
import { listed } from '../../support/text.ts';
import { alternativesOf } from '../absent.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { isInXrStatus } from '../doubts.ts';
import { patchesOf } from '../patches.ts';
import { allAsked, locateResource } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';
import { stepsMissing } from '../shortcut.ts';

const PATH = ['metadata', 'annotations', EXTERNAL_NAME_ANNOTATION];

/** A provider fills in an empty external name, and each apply empties it again. */
export function* emptyExternalName(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const [key, resource] of allAsked(evidence)) {
    if (!isEmpty(resource) || !objectAt(resource, 'spec', 'forProvider') || mayBeFilledLater(evidence, key)) continue;
    yield {
      code: 'empty-external-name',
      severity: 'warning',
      message: `The external name of "${key}" is empty. Each apply erases the one that the provider records, so a resource whose id the cloud assigns is created again and again.`,
      fix: `Leave out ${EXTERNAL_NAME_ANNOTATION} while it has no value.`,
      ...locateResource(evidence, key, PATH),
    };
  }
}

function isEmpty(resource: JsonObject): boolean {
  const name = valueAt(resource, ...PATH);
  return name === '' || name === null;
}

/** Whether the name is taken from a status or a resource that is not observed yet. */
function mayBeFilledLater(evidence: RenderEvidence, key: string): boolean {
  const mayCome = (path: Path): boolean => isInXrStatus(path) || startsWith(path, ['observed', 'resources']);
  for (const { [RUN]: run } of stepsMissing(evidence.reconciliation.trace, mayCome)) {
    for (const { seen } of alternativesOf(run, mayCome)) {
      if (seen.writes.some((write) => write.key === key && fieldAt(write.object, PATH))) return true;
    }
  }
  return patchesOf(evidence).some(
    ({ write, patch: { target, reads } }) =>
      write.key === key &&
      startsWith(target, PATH) &&
      reads.some(({ path, value }) => value === undefined && path[0] === 'status'),
  );
}

export const SHARED_EXTERNAL_NAME = 'shared-external-name';
export const SHARING_EFFECT = "They may undo each other's changes, and deleting one may delete it for all.";

/** Two keys of one XR manage the same real resource. */
export function* sharedExternalName(evidence: RenderEvidence): Iterable<Diagnostic> {
  // An address takes far longer to work out than a name. That of an Object lies within it.
  const names = allAsked(evidence)
    .map(([, each]) =>
      each.kind === 'Object' ? each.kind : annotationOf(each, EXTERNAL_NAME_ANNOTATION) || nameOf(each),
    )
    .filter((name) => name !== '');
  if (new Set(names).size === names.length) return;
  const resources = Object.entries(evidence.reconciliation.result?.resources ?? {});
  for (const [address, group] of groupBy(resources, ([, resource]) => sharedAddressOf(resource))) {
    const [, second] = group;
    if (address === undefined || second === undefined) continue;
    if (areAtPeace(group.map(([, resource]) => peacefulWishOf(resource)))) continue;
    yield {
      code: SHARED_EXTERNAL_NAME,
      severity: 'warning',
      message: `${listed(group.map(([key]) => `"${key}"`))} manage one external resource, because they give it the same name. ${SHARING_EFFECT}`,
      fix: 'Give each its own external name, or let all but one only observe.',
      ...locateResource(evidence, second[0], PATH),
    };
  }
}
