import { isDefinition } from '../../../engine/crossplane.ts';
import { type JsonObject, objectAt } from '../../../manifests/json.ts';
import { groupKindOf, kindOf } from '../../../manifests/kubernetes.ts';
import type { Anchors } from '../../../repository/nearest.ts';
import type { Revision } from '../../../repository/revision.ts';

/** The groups of Crossplane, of its tools, and of the inputs of functions. */
const CROSSPLANE_GROUP = /\.((apiextensions|pkg|protection|ops|secrets|dev|fn)\.crossplane\.io|dev\.upbound\.io)$/;

/** Whether nothing rules out that an object is an XR or a claim. */
export function mayBeXr(object: JsonObject, revision: Revision, anchors: Anchors): boolean {
  const groupKind = groupKindOf(object);
  const isOfProvider =
    objectAt(object, 'spec', 'forProvider') !== undefined || kindOf(object).endsWith('ProviderConfig');
  if (isOfProvider || CROSSPLANE_GROUP.test(groupKind)) return false;
  const definition = revision.crdOf(groupKind, anchors);
  return definition === undefined || isDefinition(definition.object);
}
