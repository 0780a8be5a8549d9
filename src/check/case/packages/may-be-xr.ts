import { isDefinition } from '../../../engine/crossplane.ts';
import { type JsonObject, objectAt } from '../../../manifests/json.ts';
import { groupKindOf, kindOf } from '../../../manifests/kubernetes.ts';
import type { Anchors } from '../../../repository/nearest.ts';
import { KUBERNETES_KIND } from '../../../repository/packages/packages.ts';
import type { Revision } from '../../../repository/revision.ts';

/** The groups of Crossplane, of its tools, and of the inputs of functions. */
const CROSSPLANE_GROUP = /\.((apiextensions|pkg|protection|ops|secrets|dev|fn)\.crossplane\.io|dev\.upbound\.io)$/;
const FIELD_OF_XR = /^(crossplane|parameters|composit(ion|e)[A-Z]\w+|writeConnectionSecretToRef)$/;

/** Whether nothing rules out that an object is an XR or a claim. */
export function mayBeXr(object: JsonObject, revision: Revision, anchors: Anchors): boolean {
  if (isOfCrossplaneOrProvider(object)) return false;
  const definition = revision.crdOf(groupKindOf(object), anchors);
  return definition === undefined || isDefinition(definition.object);
}

/** The same as far as can be told with no download, for a kind that the repository has no XRD of. */
export function isOfUnknownKind(object: JsonObject, revision: Revision): boolean {
  const groupKind = groupKindOf(object);
  return !isOfCrossplaneOrProvider(object) && !KUBERNETES_KIND.test(groupKind) && !revision.hasCrdOf(groupKind);
}

/** By its fields, its kind, or a group in the domain of the repository's own XRs. */
export function looksLikeXr(object: JsonObject, { xrKinds }: Revision): boolean {
  const domainOf = (groupKind: string): string => groupKind.split('.').slice(-2).join('.');
  return (
    Object.keys(objectAt(object, 'spec') ?? {}).some((field) => FIELD_OF_XR.test(field)) ||
    /^X[A-Z]/.test(kindOf(object)) ||
    xrKinds.map(domainOf).includes(domainOf(groupKindOf(object)))
  );
}

function isOfCrossplaneOrProvider(object: JsonObject): boolean {
  const isOfProvider =
    objectAt(object, 'spec', 'forProvider') !== undefined || kindOf(object).endsWith('ProviderConfig');
  return isOfProvider || CROSSPLANE_GROUP.test(groupKindOf(object));
}
