import type { JsonObject } from '../manifests/json.ts';
import { controllerOf, nameOf, namespaceOf, uidOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import { InputError } from '../support/errors.ts';
import type { Path } from '../support/location.ts';
import { KEY_ANNOTATION, keyOf } from './crossplane.ts';
import { derivedUid } from './reconcile/names.ts';

/** Refuses observed resources that cannot belong to an XR, as `crossplane render` does. */
export function checkObserved(composite: JsonObject, observed: readonly Manifest[]): void {
  const uid = uidOf(composite) || derivedUid(composite);
  const namespace = namespaceOf(composite);
  for (const manifest of observed) {
    const { object } = manifest;
    const refuse = (path: Path, problem: string): InputError =>
      new InputError(
        'invalid-observed-resource',
        `invalid observed resources: observed resource ${nameOf(object)} ${problem}`,
        locate(manifest, ['metadata', ...path]),
      );
    const controller = controllerOf(object);
    if (controller && controller.uid !== uid) {
      throw refuse(
        ['ownerReferences'],
        `has a controller ref but is not controlled by the XR. Set its uid to "${uid}", or the XR's metadata.uid to match it.`,
      );
    }
    if (namespace !== '' && namespaceOf(object) !== namespace) {
      throw refuse(
        ['namespace'],
        `is not in the same namespace as the XR. Set its metadata.namespace to "${namespace}".`,
      );
    }
    if (nameOf(object) !== '' && keyOf(object) === '') {
      const message = `encountered composed resource without required "${KEY_ANNOTATION}" annotation`;
      throw new InputError('invalid-observed-resource', message, locate(manifest, ['metadata']));
    }
  }
}
