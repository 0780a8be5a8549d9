import { EXTERNAL_NAME_ANNOTATION } from '../engine/crossplane.ts';
import { type JsonObject, objectAt, valueAt } from '../manifests/json.ts';
import { annotationOf, groupKindOf, identityOf, nameOf, namespaceOf } from '../manifests/kubernetes.ts';

/** The parameters by which providers commonly say what a resource is called, and where it is. */
const PLACING = ['name', 'identifier', 'region', 'location', 'zone', 'project', 'resourceGroupName', 'namespace'];

/** What tells the real thing behind an object from any other. A change to its size or tags leaves this as it is. */
export function externalIdentityOf(resource: JsonObject): JsonObject {
  const wrapped = objectAt(resource, 'spec', 'forProvider', 'manifest');
  return {
    kind: groupKindOf(resource),
    namespace: namespaceOf(resource),
    name: annotationOf(resource, EXTERNAL_NAME_ANNOTATION) || nameOf(resource),
    account: valueAt(resource, 'spec', 'providerConfigRef', 'name') ?? 'default',
    place: PLACING.map((field) => valueAt(resource, 'spec', 'forProvider', field) ?? null),
    wrapped: wrapped ? identityOf(wrapped) : null,
  };
}
