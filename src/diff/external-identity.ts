import { EXTERNAL_NAME_ANNOTATION } from '../engine/crossplane.ts';
import { type JsonObject, objectAt, valueAt } from '../manifests/json.ts';
import { annotationOf, groupKindOf, identityOf, nameOf, namespaceOf } from '../manifests/kubernetes.ts';

/** The parameters by which providers commonly say what a resource is called, where it is and what it is part of. */
const PLACING = /^(name|identifier|region|location|zone|project|namespace|instance|bucket|cluster|network|server)$/;
const NAMING = /(Name|Id|Identifier|Ref)$/;
/** These end like a name, but choose a size or a version. */
const SIZING = /^(sku|storageClass|parameterGroup|image)/i;

/** What tells the real thing behind an object from any other. A change to its size or tags leaves this as it is. */
export function externalIdentityOf(resource: JsonObject): JsonObject {
  const parameters = Object.entries(objectAt(resource, 'spec', 'forProvider') ?? {});
  const wrapped = objectAt(resource, 'spec', 'forProvider', 'manifest');
  return {
    kind: groupKindOf(resource),
    namespace: namespaceOf(resource),
    name: annotationOf(resource, EXTERNAL_NAME_ANNOTATION) || nameOf(resource),
    account: valueAt(resource, 'spec', 'providerConfigRef', 'name') ?? 'default',
    place: Object.fromEntries(parameters.filter(([field]) => isPlacing(field))),
    wrapped: wrapped ? identityOf(wrapped) : null,
  };
}

const isPlacing = (field: string): boolean => PLACING.test(field) || (NAMING.test(field) && !SIZING.test(field));
