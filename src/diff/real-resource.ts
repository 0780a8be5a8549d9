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
import { annotationOf, controllerOf, groupKindOf, identityOf, nameOf, namespaceOf } from '../manifests/kubernetes.ts';
import { fateOf, isOnlyObserved } from './deletion.ts';
import { externalIdentityOf } from './external-identity.ts';

/** Kinds that are known to take `metadata.name` for the real name. Many others get an id from the cloud. */
const NAMED_AFTER_OBJECT =
  /^(Release\.helm\.|Bucket\.(s3\.aws|storage\.gcp)\.|(Role|User|Group|InstanceProfile)\.iam\.aws\.|(Cluster\.eks|Table\.dynamodb|Repository\.ecr|Function\.lambda)\.aws\.|(ResourceGroup|Account\.storage)\.azure\.)/;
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
  const parameters = objectAt(resource, 'spec', 'forProvider');
  if (parameters === undefined) return undefined;
  const kind = realKindOf(resource);
  if (kind === 'Object.kubernetes.crossplane.io') {
    const wrapped = objectAt(parameters, 'manifest') ?? {};
    const metadata = {
      name: nameOf(wrapped) || nameOf(resource),
      namespace: namespaceOf(wrapped) || namespaceOf(resource),
    };
    return identityOf({ ...wrapped, metadata });
  }
  const isNamed = NAMED_AFTER_OBJECT.test(kind) && stringAt(resource, 'metadata', 'generateName') === '';
  return annotationOf(resource, EXTERNAL_NAME_ANNOTATION) || (isNamed ? nameOf(resource) : undefined);
}

/** The parameters that say where the real resource is, and what it is part of. */
export function placeOf(resource: JsonObject): JsonObject {
  const place = objectAt(externalIdentityOf(resource), 'place') ?? {};
  const parameters = Object.entries(objectAt(resource, 'spec', 'forProvider') ?? {});
  return Object.fromEntries(
    parameters.filter(([field]) => (Object.hasOwn(place, field) || PARENT.test(field)) && !USED.test(field)),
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
