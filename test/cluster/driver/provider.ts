import { isDeepStrictEqual } from 'node:util';
import picomatch from 'picomatch';
import { ignoring } from './api.ts';
import { controlledBy, EXTERNAL_NAME, groupKindOf, groupOf, overlay, PAUSED, SECRET } from './objects.ts';

const condition = (type, reason) => ({ type, reason, status: 'True', lastTransitionTime: '2024-01-01T00:00:00Z' });
const HEALTHY = [condition('Ready', 'Available'), condition('Synced', 'ReconcileSuccess')];
const HAS_NO_CONDITIONS = /^(\w*ProviderConfig\.|\w+\.([^.]*|.*\.k8s\.io|(apiextensions|protection)\.crossplane\.io)$)/;

/** The mocks of `crosscheck.yaml` that apply to one resource, merged. */
export function mockFor(mocks, caseId, key, kind) {
  const matches = (glob, name) => glob === undefined || picomatch.isMatch(name, glob, { bash: true });
  return mocks
    .filter((mock) => matches(mock.cases, caseId) && matches(mock.resource, key) && matches(mock.kind, kind))
    .reduce(overlay, {});
}

/** Does for a composed resource what its controller would: names it, writes its Secret and reports it ready. */
export async function provide(api, resource, mock) {
  const { metadata, spec } = resource;
  if (metadata.deletionTimestamp || metadata.annotations[PAUSED] === 'true') return;
  if (spec?.forProvider && !metadata.annotations[EXTERNAL_NAME])
    await api.merge(resource, { metadata: { annotations: { [EXTERNAL_NAME]: metadata.name } } }).catch(ignoring(404));
  if (spec?.writeConnectionSecretToRef && mock.connectionDetails) {
    const { name, namespace = metadata.namespace } = spec.writeConnectionSecretToRef;
    await api.apply({
      ...SECRET,
      metadata: { name, namespace, ownerReferences: controlledBy(resource) },
      type: 'connection.crossplane.io/v1alpha1',
      stringData: mock.connectionDetails,
    });
  }
  const status = overlay(healthyStatus(resource), mock.status);
  if (!status || isDeepStrictEqual(status, resource.status)) return;
  await api.merge(resource, { status: replacing(resource.status, status) }, '/status').catch(ignoring(404));
}

/** A merge patch that also removes the mirror of a field that the spec has lost. */
function replacing(old, status) {
  const cleared = Object.fromEntries(Object.keys(old?.atProvider ?? {}).map((field) => [field, null]));
  return status.atProvider ? overlay({ atProvider: cleared }, status) : status;
}

function healthyStatus(resource) {
  if (resource.spec?.forProvider) return { atProvider: atProviderOf(resource), conditions: HEALTHY };
  if (groupKindOf(resource) === 'Deployment.apps') {
    const { replicas } = resource.spec;
    const counts = { replicas, readyReplicas: replicas, availableReplicas: replicas, updatedReplicas: replicas };
    return { ...counts, conditions: [condition('Available', 'Available')] };
  }
  return HAS_NO_CONDITIONS.test(groupKindOf(resource)) ? undefined : { conditions: HEALTHY };
}

function atProviderOf(resource) {
  const { kind, metadata, spec } = resource;
  const id = `mock-${metadata.annotations[EXTERNAL_NAME] || metadata.name}`;
  const service = /^([\w-]+)\.aws\./.exec(groupOf(resource))?.[1];
  const arn = `arn:aws:${service}:${spec.forProvider.region ?? ''}:000000000000:${kind.toLowerCase()}/${id}`;
  return { id, ...(service && { arn }), ...spec.initProvider, ...spec.forProvider };
}
