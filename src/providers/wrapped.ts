import { builtInKind } from '../apiserver/built-in/kinds.ts';
import type { Request, Writable } from '../apiserver/endpoint.ts';
import { type JsonObject, objectAt, stringAt } from '../manifests/json.ts';
import { apiVersionOf, groupKindOf, identityOf, kindOf, nameOf, namespaceOf } from '../manifests/kubernetes.ts';
import type { Path } from '../support/location.ts';

const MANIFEST = ['spec', 'forProvider', 'manifest'];

/** The object that a provider-kubernetes Object manages. */
export function wrappedManifest(resource: JsonObject): JsonObject | undefined {
  return /^Object\.kubernetes(\.m)?\.crossplane\.io$/.test(groupKindOf(resource))
    ? objectAt(resource, ...MANIFEST)
    : undefined;
}

/**
 * Which object that is. The provider names an unnamed one after its Object, but never gives it the Object's namespace.
 * A cluster ignores the namespace of a cluster-scoped kind.
 */
export function wrappedIdentityOf(resource: JsonObject, objectName = nameOf(resource)): string | undefined {
  const manifest = wrappedManifest(resource);
  if (manifest === undefined) return undefined;
  const isClusterScoped =
    builtInKind({ apiVersion: apiVersionOf(manifest), kind: kindOf(manifest) })?.namespaced === false;
  const metadata = { name: nameOf(manifest) || objectName, namespace: isClusterScoped ? '' : namespaceOf(manifest) };
  return identityOf({ ...manifest, metadata });
}

export const isRelease = (resource: JsonObject): boolean =>
  /^Release\.helm(\.m)?\.crossplane\.io$/.test(groupKindOf(resource));

/** Where provider-helm installs a Release's chart. */
export function releaseNamespaceOf(resource: JsonObject): string | undefined {
  return isRelease(resource)
    ? stringAt(resource, 'spec', 'forProvider', 'namespace') || namespaceOf(resource)
    : undefined;
}

/** The fields of a wrapped object whose change its cluster refuses, though it would create the object as it is now. */
export function immutableChanges(endpoint: Writable, before: JsonObject, after: JsonObject): Path[] {
  const [was, now] = [before, after].map(wrappedManifest);
  if (was === undefined || now === undefined || wrappedIdentityOf(before) !== wrappedIdentityOf(after)) return [];
  const request = (manifest: JsonObject): Request => ({
    manager: 'provider-kubernetes',
    force: true,
    object: { ...manifest, metadata: { ...objectAt(manifest, 'metadata'), name: nameOf(manifest) || nameOf(before) } },
  });
  const created = endpoint.apply(undefined, request(was));
  if (created.refusal) return [];
  const { refusal } = endpoint.apply(created.stored, request(now));
  if (refusal === undefined || endpoint.apply(undefined, request(now)).refusal) return [];
  return refusal.errors.map(({ path }) => [...MANIFEST, ...path]);
}
