import { readManagedFields } from '../../apiserver/apply/managed-fields.ts';
import { type Outcome, openEndpoint, type Request, type Stored, type Writable } from '../../apiserver/endpoint.ts';
import { fieldError } from '../../apiserver/field-error.ts';
import { badRequest, type Refusal } from '../../apiserver/refusal.ts';
import { type Json, type JsonObject, objectAt, overlay, without } from '../../manifests/json.ts';
import { apiVersionOf, kindOf, nameOf, namespaceOf, ownersOf, versionOf } from '../../manifests/kubernetes.ts';
import { keepIdentity } from '../reconcile/composed.ts';
import type { ResourceType } from './world.ts';

/** In a cluster this name ends in a hash of the XR's. */
const CROSSPLANE = 'apiextensions.crossplane.io/composed';
const OTHER_WRITER = 'observed';
const EMPTY_NAMESPACE = 'an empty namespace may not be set when a resource name is provided';

/** Why no API server would even look at an object. */
export function unservable(desired: JsonObject, { versions }: ResourceType): Refusal | undefined {
  if (apiVersionOf(desired) === '' || kindOf(desired) === '')
    return badRequest('it needs both an apiVersion and a kind');
  if (versions === undefined || versions.includes(versionOf(apiVersionOf(desired)))) return undefined;
  return badRequest(
    `no matches for kind "${kindOf(desired)}" in version "${apiVersionOf(desired)}"; ${versions.length > 0 ? `served are ${versions.join(', ')}` : 'none is served'}`,
  );
}

/** Crossplane's client does not send a namespaced resource that names no namespace. */
export function lackOfNamespace(desired: JsonObject, type: ResourceType, ofXr: ResourceType): Refusal | undefined {
  // An XR that may be namespaced gets a namespace from whoever applies it, and hands that on.
  if (type.namespaced !== true || ofXr.namespaced !== false || namespaceOf(desired) !== '') return undefined;
  const detail = `${kindOf(desired)} is namespaced, and a cluster-scoped XR has no namespace to give it`;
  const error = fieldError(['metadata', 'namespace'], { type: 'FieldValueRequired', detail });
  return badRequest(EMPTY_NAMESPACE, [error]);
}

export const isForLackOfNamespace = ({ message }: Refusal): boolean => message === EMPTY_NAMESPACE;

/** Where the resources of a type are sent. The server drops the namespace of one that is cluster-scoped. */
export async function endpointOf(type: ResourceType): Promise<Writable> {
  const endpoint = type.builtIn
    ? await (await import('../../apiserver/built-in/endpoint.ts')).openBuiltInEndpoint(type.builtIn)
    : await openEndpoint(type);
  if (type.namespaced !== false) return endpoint;
  return {
    apply: (stored, request) => endpoint.apply(stored, withoutNamespace(request)),
    update: (stored, request) => endpoint.update(stored, withoutNamespace(request)),
  };
}

function withoutNamespace(request: Request): Request {
  const { object } = request;
  if (namespaceOf(object) === '') return request;
  return { ...request, object: { ...object, metadata: without(objectAt(object, 'metadata') ?? {}, 'namespace') } };
}

/** Crossplane's forced server-side apply of a composed resource. */
export function applyResource(
  endpoint: Writable,
  live: Stored | undefined,
  desired: JsonObject,
  observed = false,
): Outcome {
  const request = { manager: CROSSPLANE, object: desired, force: true, observed };
  const outcome = endpoint.apply(live, request);
  // Only a provider's webhook knows how one version converts to another.
  const needsConversion =
    outcome.refusal?.reason === 'misfit' && live && apiVersionOf(live.object) !== apiVersionOf(desired);
  return needsConversion ? endpoint.apply(undefined, request) : outcome;
}

/** The same over an object that a user observed, which may be partial and may not say who owns its fields. */
export function applyOverSeed(endpoint: Writable, seed: JsonObject, wanted: JsonObject): Outcome {
  const desired = withIdentityOf(seed, wanted);
  const stored = storedSeed(seed);
  if (stored.owners.length > 0) return applyResource(endpoint, stored, desired);
  const observed = stored.object;
  const created = applyResource(endpoint, undefined, desired);
  if (created.refusal) return created;
  // An update takes only the fields that it changes, which are those that the Composition does not produce.
  const others = {
    ...observed,
    apiVersion: apiVersionOf(desired),
    metadata: without(objectAt(observed, 'metadata') ?? {}, 'ownerReferences'),
  };
  const updated = endpoint.update(created.stored, {
    manager: OTHER_WRITER,
    object: overlay(created.stored.object, others),
    observed: true,
  });
  return updated.refusal ? created : applyResource(endpoint, updated.stored, desired, true);
}

/** An object that a user observed, as the API server holds it. It has no owners unless it came with `managedFields`. */
export function storedSeed(seed: JsonObject): Stored {
  const { object, owners } = readManagedFields(without(seed, 'status'));
  return {
    object: withoutController(object),
    owners: owners.map((owner) => (owner.manager.startsWith(CROSSPLANE) ? { ...owner, manager: CROSSPLANE } : owner)),
  };
}

export function withIdentityOf(seed: JsonObject, desired: JsonObject): JsonObject {
  if (nameOf(seed) === '') return desired;
  const metadata: Record<string, Json> = { ...objectAt(desired, 'metadata') };
  keepIdentity(metadata, seed);
  return { ...desired, metadata };
}

/** Its controller may have a uid from another cluster, and the apply sets the right one. */
function withoutController(object: JsonObject): JsonObject {
  return overlay(object, {
    metadata: { ownerReferences: ownersOf(object).filter((owner) => owner.controller !== true) },
  });
}
