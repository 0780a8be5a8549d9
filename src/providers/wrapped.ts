import type { Request, Writable } from '../apiserver/endpoint.ts';
import { type JsonObject, objectAt } from '../manifests/json.ts';
import { groupKindOf, identityOf } from '../manifests/kubernetes.ts';
import type { Path } from '../support/location.ts';

const MANIFEST = ['spec', 'forProvider', 'manifest'];

/** The object that a provider-kubernetes Object manages. */
export function wrappedManifest(resource: JsonObject): JsonObject | undefined {
  return /^Object\.kubernetes(\.m)?\.crossplane\.io$/.test(groupKindOf(resource))
    ? objectAt(resource, ...MANIFEST)
    : undefined;
}

/** The fields of a wrapped object whose change its cluster refuses, though it would create the object as it is now. */
export function immutableChanges(endpoint: Writable, before: JsonObject, after: JsonObject): Path[] {
  const [was, now] = [before, after].map(wrappedManifest);
  if (was === undefined || now === undefined || identityOf(was) !== identityOf(now)) return [];
  // The provider names an unnamed object after its Object.
  const request = (manifest: JsonObject): Request => ({
    manager: 'provider-kubernetes',
    force: true,
    object: { ...manifest, metadata: { name: 'unnamed', ...objectAt(manifest, 'metadata') } },
  });
  const created = endpoint.apply(undefined, request(was));
  if (created.refusal) return [];
  const { refusal } = endpoint.apply(created.stored, request(now));
  if (refusal === undefined || endpoint.apply(undefined, request(now)).refusal) return [];
  return refusal.errors.map(({ path }) => [...MANIFEST, ...path]);
}
