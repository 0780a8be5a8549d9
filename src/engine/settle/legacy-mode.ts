// What a cluster does otherwise for a Composition in `mode: Resources`.
import type { Outcome, Stored, Writable } from '../../apiserver/endpoint.ts';
import { unappliedIn } from '../../functions/native-input.ts';
import { type JsonObject, mergePatch, objectAt, without, withValueAt } from '../../manifests/json.ts';
import { nameOf, namespaceOf } from '../../manifests/kubernetes.ts';
import type { Composition } from '../composition.ts';
import { KEY_ANNOTATION } from '../crossplane.ts';
import { templatesOf, writtenToComposite } from '../legacy-composition.ts';
import type { Reconciliation } from '../reconcile/reconcile.ts';
import { withIdentityOf } from './apply-resource.ts';
import type { LiveComposite, LiveResource } from './live.ts';

/** A create or a JSON merge patch. A field that is no longer desired stays, and an unknown one is dropped. */
export function patchResource(endpoint: Writable, live: Stored | undefined, desired: JsonObject): Outcome {
  const object = live ? mergePatch(live.object, withIdentityOf(live.object, desired)) : desired;
  return endpoint.update(live, { manager: 'crossplane', object });
}

/** Whether a resource exists and is left as it is, because one of its patches failed. */
export function isUnapplied({ trace }: Reconciliation, key: string): boolean {
  return unappliedIn(trace.at(-1)?.response).includes(key);
}

/** A patch can name another object than the one that exists, which is then left behind. */
export function isRenamed(before: JsonObject, after: JsonObject): boolean {
  return nameOf(before) !== nameOf(after) || namespaceOf(before) !== namespaceOf(after);
}

/** What the last reconcile patched into the XR's `spec` and `metadata`, where it stays for the next. */
export function patchedInto({ lastPass: { input, reconciliation } }: Pick<LiveComposite, 'lastPass'>): JsonObject {
  return input.composition.legacy ? writtenToComposite(reconciliation.trace.at(-1)?.response?.desired) : {};
}

/** Whether resources go to the next Composition's templates by their order, as they do if either leaves out names. */
export function goesByOrder(live: LiveComposite, next: Composition): boolean {
  const earlier = live.lastPass.input.composition;
  return (
    earlier.legacy && next.legacy && [earlier, next].some(({ manifest }) => templatesOf(manifest.object).isUnnamed)
  );
}

/** An XR with its resources under the keys by which the next Composition knows them. */
export function associated(live: LiveComposite, next: Composition): LiveComposite {
  const earlier = live.lastPass.input.composition;
  if (!earlier.legacy || earlier === next) return live;
  const { keys, isUnnamed } = templatesOf(earlier.manifest.object);
  if (!goesByOrder(live, next) && (next.legacy || !isUnnamed)) return live;

  const nextKeys = templatesOf(next.manifest.object).keys;
  const resources = [...live.resources].map(([key, resource]): [string, LiveResource] => {
    // In a cluster, the resource of an unnamed template has no key, and so a pipeline fails on it.
    if (!next.legacy) return [key, withKey(resource, '')];
    const nextKey = nextKeys[keys.indexOf(key)] ?? (nextKeys.includes(key) ? `${key}~${keys.indexOf(key)}` : key);
    return [nextKey, nextKey === key ? resource : withKey(resource, nextKey)];
  });
  return { ...live, resources: new Map(resources) };
}

function withKey(resource: LiveResource, key: string): LiveResource {
  const others = without(objectAt(resource.observed, 'metadata', 'annotations') ?? {}, KEY_ANNOTATION);
  const annotations = key === '' ? others : { ...others, [KEY_ANNOTATION]: key };
  return { ...resource, observed: withValueAt(resource.observed, ['metadata', 'annotations'], annotations) };
}
