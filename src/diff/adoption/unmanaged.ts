// Successors that are no managed resources: an object that leaves its provider-kubernetes Object, and a nested XR whose
// Composition is not at hand.
import { builtInKind } from '../../apiserver/built-in/kinds.ts';
import { type JsonObject, objectAt, without } from '../../manifests/json.ts';
import { apiVersionOf, controllerOf, groupKindOf, groupOf, kindOf } from '../../manifests/kubernetes.ts';
import { wrappedManifest } from '../../providers/wrapped.ts';
import type { Finding, Former, Newcomer } from './parties.ts';

/** They stand for nothing outside the cluster. */
const OF_CROSSPLANE = /ProviderConfig\.|\.(apiextensions|protection|pkg|ops)\.crossplane\.io$/;

export const isUnmanaged = (resource: JsonObject): boolean => objectAt(resource, 'spec', 'forProvider') === undefined;

/** As XDatabase and DatabaseClaim are to Database. */
export function isAkin(left: string, right: string): boolean {
  const stem = (kind: string): string => kind.replace(/^(X|Composite)(?=[A-Z])/, '').replace(/Claim$/, '');
  return stem(left) === stem(right);
}

export function compareUnmanaged(former: Former, newcomer: Newcomer): Finding | undefined {
  const [was, now] = [former.object, newcomer.object];
  if (!isUnmanaged(now)) return undefined;
  const manifest = wrappedManifest(was);
  if (manifest !== undefined) {
    if (groupKindOf(manifest) !== groupKindOf(now)) return undefined;
    return former.realName === newcomer.realName
      ? { adoption: 'possible', why: 'the old provider config leads to the cluster that the XR is in' }
      : { adoption: 'none', why: 'its name or namespace is another' };
  }
  const isMoved = groupKindOf(was) !== groupKindOf(now) || controllerOf(was)?.uid !== controllerOf(now)?.uid;
  return isMoved && mayBeXr(was) && mayBeXr(now) && isAkin(kindOf(was), kindOf(now))
    ? { adoption: 'possible', why: 'its own have the same external names' }
    : undefined;
}

function mayBeXr(resource: JsonObject): boolean {
  const type = { apiVersion: apiVersionOf(resource), kind: kindOf(resource) };
  const isCustom = groupOf(type.apiVersion) !== '' && builtInKind(type) === undefined;
  return isCustom && isUnmanaged(resource) && !OF_CROSSPLANE.test(groupKindOf(resource));
}

/** An object, or the one that it wraps. Crossplane's fields of an XR are where a legacy XR has them. */
export function unwrapped(resource: JsonObject): JsonObject {
  const object = without(wrappedManifest(resource) ?? resource, 'apiVersion', 'kind', 'status');
  const spec = objectAt(object, 'spec');
  if (spec === undefined) return object;
  const flat = { ...without(spec, 'crossplane'), ...objectAt(spec, 'crossplane') };
  return { ...object, spec: without(flat, 'resourceRefs', 'compositionRevisionRef') };
}
