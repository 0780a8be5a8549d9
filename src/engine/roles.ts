import { type JsonObject, objectAt, stringAt } from '../manifests/json.ts';
import { apiVersionOf, groupKindOf, kindOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { composedTypeOf } from './composition.ts';
import { isComposition, isDefinition, isFunction, keyOf } from './crossplane.ts';

export type Role =
  | 'xr'
  | 'composition'
  | 'xrd'
  | 'crd'
  | 'function'
  | 'runtime-config'
  | 'openapi'
  | 'observed'
  | 'required'
  | 'ignored';

/** The documents of a bundle, told apart by kind. */
export interface Inventory {
  readonly byRole: Readonly<Record<Role, readonly Manifest[]>>;
  /** The group and kind of each XR that a Composition composes. */
  readonly composedKinds: ReadonlySet<string>;
}

/** Marks a made-up object that was saved with an example. It is for the XRs of its own file alone. */
export const STAND_IN_ANNOTATION = 'crosscheck/stand-in';

export const isSavedStandIn = (object: JsonObject): boolean =>
  stringAt(object, 'metadata', 'annotations', STAND_IN_ANNOTATION) === 'true';

export function isManifestFile(path: string): boolean {
  return /\.(ya?ml|json)$/i.test(path);
}

/** `alsoXrKinds` names kinds that count as XRs although this bundle no longer defines them. */
export function takeInventory(manifests: readonly Manifest[], alsoXrKinds: Iterable<string> = []): Inventory {
  const objects = manifests.map(({ object }) => object);
  const composedKinds = new Set(objects.filter(isComposition).map((object) => groupKindOf(composedTypeOf(object))));
  const xrKinds = new Set([...alsoXrKinds, ...composedKinds, ...objects.filter(isDefinition).flatMap(definedKinds)]);
  const defined = new Set(objects.filter(isDefinition).map((definition) => definedKinds(definition)[0]));
  // With no XRD to name the claim, it is by convention the XR's kind without the X.
  for (const kind of composedKinds) if (kind.startsWith('X') && !defined.has(kind)) xrKinds.add(kind.slice(1));

  const byRole: Record<Role, Manifest[]> = {
    xr: [],
    composition: [],
    xrd: [],
    crd: [],
    function: [],
    'runtime-config': [],
    openapi: [],
    observed: [],
    required: [],
    ignored: [],
  };
  for (const manifest of manifests) byRole[roleOf(manifest.object, xrKinds)].push(manifest);
  return { byRole, composedKinds };
}

/** The group and kind of an XRD's XR, and then of its claim if it has one. */
export function definedKinds(definition: JsonObject): string[] {
  return ['names', 'claimNames']
    .filter((names) => names === 'names' || objectAt(definition, 'spec', names))
    .map((names) => `${stringAt(definition, 'spec', names, 'kind')}.${stringAt(definition, 'spec', 'group')}`);
}

function roleOf(object: JsonObject, xrKinds: ReadonlySet<string>): Role {
  if (typeof object.openapi === 'string' && objectAt(object, 'components', 'schemas')) return 'openapi';
  if (kindOf(object) === '' || apiVersionOf(object) === '') return 'ignored';
  if (isSavedStandIn(object)) return 'ignored';
  if (keyOf(object) !== '') return 'observed';
  if (isComposition(object)) return 'composition';
  if (isDefinition(object)) return 'xrd';
  if (isFunction(object)) return 'function';
  const groupKind = groupKindOf(object);
  if (groupKind === 'CustomResourceDefinition.apiextensions.k8s.io') return 'crd';
  if (groupKind === 'DeploymentRuntimeConfig.pkg.crossplane.io') return 'runtime-config';
  return xrKinds.has(groupKind) ? 'xr' : 'required';
}
