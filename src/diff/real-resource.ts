// Which thing outside the cluster a managed resource stands for, in terms that compare across objects and XRs.
import { EXTERNAL_NAME_ANNOTATION } from '../engine/crossplane.ts';
import {
  canonicalJson,
  type Json,
  type JsonObject,
  jsonEqual,
  objectAt,
  stringAt,
  valueAt,
} from '../manifests/json.ts';
import { annotationOf, controllerOf, groupKindOf, nameOf, namespaceOf } from '../manifests/kubernetes.ts';
import { namingOf } from '../providers/naming.ts';
import { releaseNamespaceOf, wrappedIdentityOf } from '../providers/wrapped.ts';
import { fateOf, isOnlyObserved } from './deletion.ts';
import { externalIdentityOf } from './external-identity.ts';

/** Further parameters within which a name is unique. */
const PARENT =
  /(Selector|Arn)$|^(repository|database|dataset|schema|keyRing|managedZone|router|service|role|user|group|realm|organization|owner|parent|scope|host|vhost|path|backend|mount|domain|type|secret|topic)$/;
/** These point to something that a resource uses, and not to what it is part of. */
const USED =
  /SecretRef$|securityGroup|subnetGroup|parameterGroup|optionGroup|kms|monitoring|snapshot|^(display|db)Name$/i;

/** The same for the cluster-scoped and the namespaced form of a kind. */
export function realKindOf(resource: JsonObject): string {
  return groupKindOf(resource).replace('.m.', '.');
}

/** The real name, where the object states it. A provider-kubernetes Object stands for the object within it. */
export function realNameOf(resource: JsonObject): string | undefined {
  if (objectAt(resource, 'spec', 'forProvider') === undefined) return undefined;
  const isNamed = Boolean(namingOf(resource)) && stringAt(resource, 'metadata', 'generateName') === '';
  const stated = wrappedIdentityOf(resource) ?? annotationOf(resource, EXTERNAL_NAME_ANNOTATION);
  return stated || (isNamed ? nameOf(resource) : undefined);
}

/** The parameters that say where the real resource is, and what it is part of. */
export function placeOf(resource: JsonObject): JsonObject {
  const namespace = releaseNamespaceOf(resource);
  if (namespace !== undefined) return { namespace };
  const place = objectAt(externalIdentityOf(resource), 'place') ?? {};
  const identifiers = namingOf(resource) || [];
  // These are found by their name, wherever they are.
  const isGlobal = /\bazure\.|^(Bucket\.storage|Dataset\.bigquery)\.gcp\./.test(groupKindOf(resource));
  const isPlacing = (field: string): boolean =>
    (Object.hasOwn(place, field) || PARENT.test(field)) && !USED.test(field) && !(isGlobal && field === 'location');
  const parameters = Object.entries(objectAt(resource, 'spec', 'forProvider') ?? {});
  return Object.fromEntries(
    parameters.filter(([field]) => identifiers.includes(field.replace(/(Ref|Selector)$/, '')) || isPlacing(field)),
  );
}

/** Equal for objects that both write to one real resource. Nothing for one that does not say which, or only reads it. */
export function sharedAddressOf(resource: JsonObject): string | undefined {
  const name = realNameOf(resource);
  if (name === undefined || name.includes('<no value>') || isOnlyObserved(resource)) return undefined;
  const namespace = namespaceOf(resource);
  const resolved = ([field, value]: [string, Json]): Json => {
    if (valueAt(value, 'matchControllerRef') === true) return [field, value, controllerOf(resource)?.uid ?? null];
    return /(Ref|Selector)$/.test(field) ? [field, value, namespace] : [field, value];
  };
  const config = objectAt(resource, 'spec', 'providerConfigRef');
  const account = [stringAt(config, 'name') || 'default', config?.kind === 'ProviderConfig' ? namespace : ''];
  const place = Object.entries(placeOf(resource)).sort(([left], [right]) => (left < right ? -1 : 1));
  return canonicalJson([realKindOf(resource), name, account, place.map(resolved)]);
}

/** Objects can share a real resource in peace if none deletes it, and all ask for the same. This gives what one asks for. */
export function peacefulWishOf(resource: JsonObject): JsonObject | undefined {
  return fateOf(resource) === 'kept' ? objectAt(resource, 'spec', 'forProvider') : undefined;
}

export function areAtPeace(wishes: readonly (Json | undefined)[]): boolean {
  return wishes.every((wish) => wish !== undefined && jsonEqual(wish, wishes[0]));
}
