import { EXTERNAL_NAME_ANNOTATION, KEY_ANNOTATION } from '../engine/crossplane.ts';
import { type Json, type JsonObject, objectAt, stringAt, without } from '../manifests/json.ts';
import { annotationOf, apiVersionOf, groupKindOf, kindOf, nameOf, ownersOf } from '../manifests/kubernetes.ts';
import { releaseNamespaceOf, wrappedIdentityOf } from '../providers/wrapped.ts';
import type { FieldChange, ResourceChange, Stake } from './change.ts';
import { type Fate, fateOf, isOnlyObserved } from './deletion.ts';
import { type DiffOptions, diffFields } from './fields.ts';
import { liftsProtection, onlyOrdersDeletion, stakeOf, wrappedBy } from './stakes.ts';

export const SERVER_FIELDS = ['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'managedFields'];
const GENERATED_SUFFIX = /-[0-9a-f]{12}$/;
const DELETION_REASONS: Record<Fate, string | undefined> = {
  deleted: undefined,
  kept: 'Its policies keep the real resource, which is no longer managed.',
  paused: 'It is paused, so the deletion waits until its management policies change.',
};

const STAKE_REASONS: Record<Stake, string> = {
  order: 'It only orders deletions, so nothing real goes with it.',
  protection: 'It holds no data, but what it protects can then be deleted.',
  'no-data': 'It holds no data, but whatever relies on it stops working.',
};
const LIFTS_PROTECTION = 'It may stop protecting the resource that it did, which can then be deleted.';

const ofOrder = (resource: JsonObject): Pick<ResourceChange, 'stake'> =>
  onlyOrdersDeletion(resource) ? { stake: 'order' } : {};

export function creation(key: string, resource: JsonObject): ResourceChange {
  const fields = Object.entries(contentOf(resource)).map(([path, after]) => ({ path, after }));
  return { ...subjectOf(key, resource), action: 'create', destructive: false, ...ofOrder(resource), fields };
}

export function deletion(key: string, resource: JsonObject, fate: Fate = fateOf(resource)): ResourceChange {
  const stake = fate === 'deleted' ? stakeOf(resource) : undefined;
  const reason = stake ? STAKE_REASONS[stake] : DELETION_REASONS[fate];
  const wrapped = wrappedBy(resource);
  return {
    ...subjectOf(key, resource),
    ...(wrapped && { wraps: { apiVersion: apiVersionOf(wrapped), kind: kindOf(wrapped) } }),
    action: 'delete',
    destructive: fate !== 'kept' && stake !== 'order',
    ...(stake && { stake }),
    ...(reason && { reason }),
    fields: lostFields(resource),
  };
}

/** What becomes of the resource under a key that both sides have. */
export function transition(
  key: string,
  before: JsonObject,
  after: JsonObject,
  options: DiffOptions,
  leftBehind?: string,
): ResourceChange[] {
  const fields = diffFields(comparable(before), comparable(after), options);
  const reason = whyAbandoned(before, after) ?? leftBehind;
  const destructive = !isOnlyObserved(before);
  if (reason !== undefined) {
    return [{ ...subjectOf(key, before), action: 'abandon', destructive, reason, fields }, creation(key, after)];
  }
  if (fields.length === 0) return [];
  const update = { ...subjectOf(key, after), action: 'update', fields } as const;
  return liftsProtection(before, after)
    ? [{ ...update, destructive: true, stake: 'protection', reason: LIFTS_PROTECTION }]
    : [{ ...update, destructive: false, ...ofOrder(after) }];
}

function whyAbandoned(before: JsonObject, after: JsonObject): string | undefined {
  if (groupKindOf(before) !== groupKindOf(after)) {
    return `Its kind changes to ${groupKindOf(after)}. The old object keeps running, and nothing updates it any more.`;
  }
  // Pointing such an object elsewhere leaves nothing behind that it had managed.
  if (isOnlyObserved(before)) return undefined;
  // provider-kubernetes does not read the external name.
  const [inner, next] = [before, after].map((side) => wrappedIdentityOf(side, nameOf(before)));
  if (inner !== undefined && next !== undefined) {
    return inner === next
      ? undefined
      : 'The object inside it changes its kind or name. The old one is left behind in its cluster.';
  }
  // A provider takes `metadata.name` for the external name when none is set.
  const [was, now] = [before, after].map((side) => annotationOf(side, EXTERNAL_NAME_ANNOTATION));
  if (was !== now && (was || nameOf(before)) !== (now || nameOf(after))) {
    return 'Its external name changes. The provider leaves the old resource behind, and creates or takes over another.';
  }
  return releaseNamespaceOf(before) === releaseNamespaceOf(after)
    ? undefined
    : 'Its namespace changes. The provider installs the chart anew, and leaves the old release running.';
}

function subjectOf(key: string, resource: JsonObject): Pick<ResourceChange, 'resource' | 'apiVersion' | 'kind'> {
  return { resource: key, apiVersion: apiVersionOf(resource), kind: kindOf(resource) };
}

function lostFields(resource: JsonObject): FieldChange[] {
  return Object.entries(contentOf(resource)).map(([path, before]) => ({ path, before }));
}

function contentOf(resource: JsonObject): JsonObject {
  return without(comparable(resource), 'apiVersion', 'kind');
}

/** A resource without its status, and without what Crossplane or the server makes up. */
function comparable(resource: JsonObject): JsonObject {
  const metadata: Record<string, Json> = without(
    objectAt(resource, 'metadata') ?? {},
    ...SERVER_FIELDS,
    'ownerReferences',
    'annotations',
  );
  const annotations = without(objectAt(resource, 'metadata', 'annotations') ?? {}, KEY_ANNOTATION);
  if (Object.keys(annotations).length > 0) metadata.annotations = annotations;
  const owners = ownersOf(resource).filter((owner) => owner.controller !== true);
  if (owners.length > 0) metadata.ownerReferences = owners;
  if (stringAt(metadata, 'generateName') !== '' && GENERATED_SUFFIX.test(nameOf(resource))) delete metadata.name;
  return { ...without(resource, 'status'), metadata };
}
