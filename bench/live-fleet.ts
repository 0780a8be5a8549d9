import { hash } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isObject, type JsonObject, mapValues } from '../src/manifests/json.ts';
import { writeYaml } from '../src/manifests/yaml/write.ts';
import { commitAll } from './workloads.ts';

const API_VERSION = 'messaging.cloud.example.org/v1';
const TIME = '2026-03-01T12:00:00Z';
const KINDS = ['Topic', 'Queue', 'Subscription'] as const;
const READY = ['Ready', 'Synced'].map((type) => ({
  type,
  status: 'True',
  reason: 'Available',
  lastTransitionTime: TIME,
}));

export const compositionWith = (retention: number, kind = 'Bus'): string => `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: ${kind.toLowerCase()}}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: ${kind}}
  mode: Pipeline
  pipeline:
  - step: compose
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- $spec := .observed.composite.resource.spec }}
          {{- range $channel := $spec.channels }}
          {{- range $kind := list ${KINDS.map((kind) => `"${kind}"`).join(' ')} }}
          {{- $topic := dig "resources" (print "topic-" $channel) "resource" "status" "atProvider" "id" "" $.observed }}
          {{- if or (ne $kind "Subscription") $topic }}
          ---
          apiVersion: ${API_VERSION}
          kind: {{ $kind }}
          metadata:
            annotations:
              gotemplating.fn.crossplane.io/composition-resource-name: {{ lower $kind }}-{{ $channel }}
          spec:
            forProvider:
              region: {{ $spec.region }}
              tags: {{ toJson $spec.tags }}
              {{- if eq $kind "Queue" }}
              retentionDays: ${retention}
              {{- else if eq $kind "Subscription" }}
              topicId: {{ $topic }}
              {{- end }}
          {{- end }}
          {{- end }}
          {{- end }}
  - step: ready
    functionRef: {name: function-auto-ready}
`;

const digits = (seed: string, length: number): string => hash('sha256', seed).slice(0, length);
const ownedFields = (object: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(mapValues(object, (value) => (isObject(value) ? ownedFields(value) : {}))).map(([key, value]) => [
      `f:${key}`,
      value,
    ]),
  );

export function xrOf(index: number) {
  const channels = Array.from({ length: 4 + ((index * 5) % 7) }, (_, number) => `c${digits(`${index} ${number}`, 5)}`);
  return {
    apiVersion: 'example.org/v1',
    kind: 'Bus',
    metadata: { name: `bus-${index}`, namespace: `team-${index % 50}` },
    spec: {
      channels,
      region: ['north', 'south', 'west'][index % 3],
      tags: { team: `team-${index % 50}`, cost: `cc${digits(`${index}`, 6)}` },
    },
  };
}

function resourcesOf(
  { apiVersion, metadata: { name, namespace }, spec }: ReturnType<typeof xrOf>,
  kind: string,
): JsonObject[] {
  return spec.channels.map((channel) => {
    const key = `${kind.toLowerCase()}-${channel}`;
    const idOf = (of: string): string => `id-${digits(name + of, 20)}`;
    const own = { Topic: {}, Queue: { retentionDays: 4 }, Subscription: { topicId: idOf(`topic-${channel}`) } }[kind];
    const forProvider = { region: spec.region, tags: spec.tags, ...own };
    const metadata = {
      annotations: { 'crossplane.io/composition-resource-name': key },
      generateName: `${name}-`,
      labels: { 'crossplane.io/composite': name },
    };
    const late = {
      metadata: { annotations: { 'crossplane.io/external-name': idOf(key) } },
      spec: { forProvider: { encryption: 'managed' } },
    };
    const status = {
      atProvider: { ...forProvider, id: idOf(key), url: `https://${spec.region}.cloud.example.org/${idOf(key)}` },
      conditions: READY,
    };
    const manager = (who: string, operation: string, fields: JsonObject): JsonObject => ({
      apiVersion: API_VERSION,
      fieldsType: 'FieldsV1',
      fieldsV1: ownedFields(fields),
      manager: who,
      operation,
      time: TIME,
    });
    return {
      apiVersion: API_VERSION,
      kind,
      metadata: {
        ...metadata,
        annotations: { ...metadata.annotations, ...late.metadata.annotations },
        creationTimestamp: TIME,
        managedFields: [
          manager(`apiextensions.crossplane.io/composed/${digits(name, 64)}`, 'Apply', {
            metadata,
            spec: { forProvider },
          }),
          manager('provider', 'Update', late),
          { ...manager('provider', 'Update', { status }), subresource: 'status' },
        ],
        name: `${name}-${digits(key + name, 12)}`,
        namespace,
        ownerReferences: [
          { apiVersion, kind: 'Bus', name, uid: digits(name, 32), controller: true, blockOwnerDeletion: true },
        ],
        resourceVersion: '41',
        uid: digits(`uid ${name} ${key}`, 32),
      },
      spec: {
        forProvider: { ...forProvider, ...late.spec.forProvider },
        managementPolicies: ['*'],
        providerConfigRef: { name: 'default' },
      },
      status,
    };
  });
}

/**
 * Writes `repo`, whose working tree changes every XR, and `fleet.yaml`, its base as kubectl would print it: by kind.
 * An XR has 21 resources on average, and every other XR is only in the cluster.
 */
export function writeLiveFleet(dir: string, count: number): { repository: string; exported: string } {
  const [repository, exported] = [path.join(dir, 'repo'), path.join(dir, 'fleet.yaml')];
  mkdirSync(path.join(repository, 'xrs'), { recursive: true });
  const xrs = Array.from({ length: count }, (_, index) => xrOf(index));
  writeFileSync(exported, 'apiVersion: v1\nitems:\n');
  for (const [index, xr] of xrs.entries()) {
    if (index % 2 === 0) writeFileSync(path.join(repository, 'xrs', `${xr.metadata.name}.yaml`), writeYaml(xr));
    const resourceRefs = xr.spec.channels.flatMap((channel) =>
      KINDS.map((kind) => ({
        apiVersion: API_VERSION,
        kind,
        name: `${xr.metadata.name}-${digits(`${kind.toLowerCase()}-${channel}${xr.metadata.name}`, 12)}`,
      })),
    );
    const metadata = {
      ...xr.metadata,
      creationTimestamp: TIME,
      resourceVersion: '41',
      uid: digits(xr.metadata.name, 32),
    };
    appendFileSync(
      exported,
      writeYaml([
        { ...xr, metadata, spec: { ...xr.spec, crossplane: { resourceRefs } }, status: { conditions: READY } },
      ]),
    );
  }
  for (const kind of KINDS) for (const xr of xrs) appendFileSync(exported, writeYaml(resourcesOf(xr, kind)));
  appendFileSync(exported, 'kind: List\n');

  writeFileSync(path.join(repository, 'composition.yaml'), compositionWith(4));
  commitAll(repository);
  writeFileSync(path.join(repository, 'composition.yaml'), compositionWith(7));
  return { repository, exported };
}
