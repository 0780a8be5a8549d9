import { isPlaceholder, manifestsOfPart, sharedManifestsOf } from '../../src/snapshots/open.ts';
import { ExportReader } from '../../src/tasks/snapshots/export-reader.ts';
import { inMemory } from '../../src/tasks/snapshots/open-snapshot.ts';
import { tasks } from '../../src/tasks/tasks.ts';
import { bundleOf, observed, xr } from './manifests.ts';

/** Runs the sandbox's tasks in this process. */
export const inProcess = { run: async (task, input) => tasks[task](input) };

/** `files` are as for `bundleOf`. */
export async function snapshotOf(files, cluster = '') {
  const reader = new ExportReader(inProcess);
  for (const [name, text] of bundleOf(files)) await reader.read(name, [text]);
  return inMemory(cluster, reader.pack());
}

/** All that a snapshot has, with its parts loaded. */
export async function manifestsIn(snapshot) {
  const shared = sharedManifestsOf(snapshot);
  const textOf = await snapshot.readParts(shared.flatMap(({ part }) => part?.path ?? []));
  return shared.flatMap((manifest) => {
    if (!isPlaceholder(manifest)) return manifest;
    return manifest.part ? manifestsOfPart(manifest, textOf(manifest.part.path)) : [];
  });
}

const READY = { conditions: [{ type: 'Ready', status: 'True' }] };

export const liveXr = (name, spec = {}, metadata = {}, kind = 'XApp') => ({
  ...xr(spec, { name, uid: `uid-${name}`, resourceVersion: '7', ...metadata }, kind),
  status: READY,
});

/** A resource that the live XR `owner` has composed. */
export function liveResource(owner, key, { metadata = {}, ...content } = {}) {
  const { name, namespace, uid } = owner.metadata;
  const ownerReferences = [{ apiVersion: owner.apiVersion, kind: owner.kind, name, uid, controller: true }];
  return observed(key, {
    metadata: { name: `${name}-${key}`, namespace, uid: `${uid}-${key}`, ownerReferences, ...metadata },
    ...(content.kind !== 'Secret' && { status: READY }),
    ...content,
  });
}

export const encoded = (text) => Buffer.from(text).toString('base64');

export const secret = (name, values, namespace = 'ops') => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace },
  data: Object.fromEntries(Object.entries(values).map(([key, value]) => [key, encoded(value)])),
});

/** A piece of template that asks for the Secret `name` in "ops", and then runs `piece` with its data as `$data`. */
export const withSecret = (name, piece) => `---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements:
  login: {apiVersion: v1, kind: Secret, namespace: ops, matchName: ${name}}
{{- with dig "extraResources" "login" "items" list . }}
{{- $data := (index . 0).resource.data }}
${piece}
{{- end }}`;
