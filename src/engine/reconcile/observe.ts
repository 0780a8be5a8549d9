import type { Keyed, Resource } from '../../functions/protocol.ts';
import {
  isObject,
  type JsonObject,
  listAt,
  mapValues,
  objectAt,
  setOwn,
  stringAt,
  valueAt,
  withValueAt,
} from '../../manifests/json.ts';
import { apiVersionOf, controllerOf, kindOf, labelOf, nameOf, namespaceOf, uidOf } from '../../manifests/kubernetes.ts';
import { InputError } from '../../support/errors.ts';
import type { Composition } from '../composition.ts';
import { conditionOf, withConditions } from '../conditions.ts';
import { COMPOSITE_LABEL, KEY_ANNOTATION, keyOf, type Layout, machineryPath } from '../crossplane.ts';
import { derivedUid } from './names.ts';
import type { ObjectStore } from './object-store.ts';
import { observedReferences } from './references.ts';

/** The XR as the reconciler reads it, before it decides whether to run the pipeline. */
export function storedComposite(
  written: JsonObject,
  layout: Layout,
  observed: readonly JsonObject[],
  session?: object,
): JsonObject {
  const metadata = {
    ...objectAt(written, 'metadata'),
    uid: uidOf(written) || derivedUid(written),
    resourceVersion: '999',
  };
  let composite: JsonObject = { ...written, metadata };
  if (observed.length > 0) {
    const references = observedReferences(observed, composite, session);
    composite = withValueAt(composite, machineryPath(layout, 'resourceRefs'), references);
  }
  const generation = valueAt(written, 'metadata', 'generation');
  const responsive = conditionOf('Responsive', 'True', 'WatchCircuitClosed');
  return withConditions(composite, [generation ? { ...responsive, observedGeneration: generation } : responsive]);
}

/** The XR as functions see it. */
export function configuredComposite(stored: JsonObject, layout: Layout, composition: Composition): JsonObject {
  let composite = withValueAt(stored, machineryPath(layout, 'compositionRef'), { name: composition.name });
  if (labelOf(composite, COMPOSITE_LABEL) === '') {
    composite = withValueAt(composite, ['metadata', 'labels', COMPOSITE_LABEL], nameOf(composite));
  }
  const namespace = stringAt(composition.manifest.object, 'spec', 'writeConnectionSecretsToNamespace');
  if (layout === 'legacy' && namespace !== '' && !objectAt(composite, 'spec', 'writeConnectionSecretToRef')) {
    composite = withValueAt(composite, ['spec', 'writeConnectionSecretToRef'], { name: uidOf(composite), namespace });
  }
  return composite;
}

/** The XR's composed resources by key: those given, or else those that its own references find. */
export function observeResources(
  composite: JsonObject,
  layout: Layout,
  given: readonly JsonObject[],
  store: ObjectStore,
): Keyed<Resource> {
  const observed: Record<string, Resource> = {};
  for (const resource of given.length > 0 ? given : referencedResources(composite, layout, store)) {
    if (nameOf(resource) === '') continue;
    const key = keyOf(resource);
    if (key === '') {
      throw new InputError(
        'observed-without-key',
        `encountered composed resource without required "${KEY_ANNOTATION}" annotation`,
      );
    }
    setOwn(observed, key, withConnectionDetails(resource, store));
  }
  return observed;
}

function referencedResources(composite: JsonObject, layout: Layout, store: ObjectStore): JsonObject[] {
  return listAt(composite, ...machineryPath(layout, 'resourceRefs'))
    .filter(isObject)
    .map((reference) => {
      const namespace = namespaceOf(composite) || stringAt(reference, 'namespace');
      const name = stringAt(reference, 'name');
      return store.get({ apiVersion: apiVersionOf(reference), kind: kindOf(reference), namespace, name });
    })
    .filter((resource) => resource !== undefined)
    .filter((resource) => (controllerOf(resource)?.uid ?? uidOf(composite)) === uidOf(composite));
}

export function withConnectionDetails(resource: JsonObject, store: ObjectStore): Resource {
  const reference = objectAt(resource, 'spec', 'writeConnectionSecretToRef');
  if (reference === undefined) return { resource };
  const namespace = namespaceOf(resource) || stringAt(reference, 'namespace');
  const connectionDetails = secretData(
    store.get({ apiVersion: 'v1', kind: 'Secret', namespace, name: stringAt(reference, 'name') }),
  );
  return connectionDetails ? { resource, connectionDetails } : { resource };
}

/** A Secret's `data`, still in base64, or nothing when it has none. */
export function secretData(secret: JsonObject | undefined): Keyed<string> | undefined {
  const data = objectAt(secret, 'data') ?? {};
  if (Object.keys(data).length === 0) return undefined;
  // Wrapped base64 is common in hand-made Secrets, and functions see it unwrapped.
  return mapValues(data, (_, key) => stringAt(data, key).replaceAll(/[\r\n]/g, ''));
}
