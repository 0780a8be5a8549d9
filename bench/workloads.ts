import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { autoReady, composition, observed, templateStep, xr, yaml } from '../test/support/manifests.ts';

// One workload in three languages: an XR with a list of message queues, each a managed resource that already exists.

export const languages = ['go-templating', 'kcl', 'patch-and-transform'] as const;
export type Language = (typeof languages)[number];

export const sizes = { small: 3, medium: 30, large: 300 };

const type = { apiVersion: 'sqs.aws.upbound.io/v1beta1', kind: 'Queue' };
const uid = '5b1f3c52-6f0e-4c1d-9a57-0c6d2f4e8a11';

const template = `{{- range $queue := $xr.spec.queues }}
{{- $name := printf "%s-%s" $xr.metadata.name $queue.name | lower }}
---
apiVersion: ${type.apiVersion}
kind: ${type.kind}
metadata:
  annotations:
    {{ setResourceNameAnnotation $queue.name }}
  labels:
    queue: {{ $queue.name }}
spec:
  deletionPolicy: {{ eq $xr.spec.stage "production" | ternary "Orphan" "Delete" }}
  providerConfigRef:
    name: {{ $xr.spec.account | default "default" }}
  forProvider:
    name: {{ $name }}
    region: {{ $xr.spec.region }}
    messageRetentionSeconds: {{ mul $queue.days 86400 }}
    sqsManagedSseEnabled: true
    tags:
      {{- merge (dict "Name" $name) $xr.spec.tags | toYaml | nindent 6 }}
{{- end }}
---
apiVersion: {{ $xr.apiVersion }}
kind: {{ $xr.kind }}
status:
  firstArn: {{ dig "status" "atProvider" "arn" "" (getComposedResource . "queue-0") | quote }}
`;

const program = `_params = option("params")
_xr = _params.oxr
_queue = lambda queue {
    name = "{}-{}".format(_xr.metadata.name, queue.name).lower()
    {
        apiVersion = "${type.apiVersion}"
        kind = "${type.kind}"
        metadata.annotations = {"krm.kcl.dev/composition-resource-name" = queue.name}
        metadata.labels.queue = queue.name
        spec = {
            deletionPolicy = "Orphan" if _xr.spec.stage == "production" else "Delete"
            providerConfigRef.name = _xr.spec.account or "default"
            forProvider = {
                name = name
                region = _xr.spec.region
                messageRetentionSeconds = queue.days * 86400
                sqsManagedSseEnabled = True
                tags = {**_xr.spec.tags, Name = name}
            }
        }
    }
}
items = [_queue(queue) for queue in _xr.spec.queues] + [{
    **_params.dxr
    status.firstArn = _params.ocds["queue-0"]?.Resource?.status?.atProvider?.arn or ""
}]
`;

function patchedQueue(name: string, index: number): object {
  const from = (fromFieldPath: string, to: string, ...transforms: object[]): object => ({
    fromFieldPath,
    toFieldPath: `spec.${to}`,
    transforms,
  });
  const fullName = { type: 'string', string: { type: 'Format', fmt: `%s-${name}` } };
  const status = {
    type: 'ToCompositeFieldPath',
    fromFieldPath: 'status.atProvider.arn',
    toFieldPath: 'status.firstArn',
  };
  return {
    name,
    base: {
      ...type,
      metadata: { labels: { queue: name } },
      spec: { providerConfigRef: { name: 'default' }, forProvider: { sqsManagedSseEnabled: true } },
    },
    patches: [
      from('spec.stage', 'deletionPolicy', { type: 'map', map: { production: 'Orphan', staging: 'Delete' } }),
      from('spec.account', 'providerConfigRef.name'),
      from('metadata.name', 'forProvider.name', fullName),
      from('spec.region', 'forProvider.region'),
      from(`spec.queues[${index}].days`, 'forProvider.messageRetentionSeconds', {
        type: 'math',
        math: { type: 'Multiply', multiply: 86400 },
      }),
      from('spec.tags', 'forProvider.tags'),
      from('metadata.name', 'forProvider.tags.Name', fullName),
      ...(index === 0 ? [status] : []),
    ],
  };
}

function stepOf(language: Language, names: readonly string[]): object {
  if (language === 'go-templating') return templateStep(template);
  const input =
    language === 'kcl'
      ? { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput', spec: { source: program } }
      : { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources: names.map(patchedQueue) };
  return { step: 'resources', functionRef: { name: `function-${language}` }, input };
}

/** Writes xr.yaml, composition.yaml and observed.yaml. */
export function writeWorkload(dir: string, language: Language, resources: number): string {
  const names = Array.from({ length: resources }, (_, index) => `queue-${index}`);
  const tags = { team: 'payments', 'cost-center': '0310', stage: 'production' };
  const spec = {
    region: 'eu-north-1',
    stage: 'production',
    account: 'main',
    tags,
    queues: names.map((name, index) => ({ name, days: 1 + (index % 14) })),
  };
  const live = (name: string): object => {
    const forProvider = {
      name: `shop-${name}`,
      region: spec.region,
      messageRetentionSeconds: 86400,
      sqsManagedSseEnabled: true,
      tags,
    };
    const conditions = ['Ready', 'Synced'].map((condition) => ({
      type: condition,
      status: 'True',
      reason: 'Available',
      lastTransitionTime: '2026-05-04T08:00:00Z',
    }));
    const ownerReferences = [{ apiVersion: 'example.org/v1', kind: 'XApp', name: 'shop', uid, controller: true }];
    const status = {
      atProvider: { ...forProvider, id: name, arn: `arn:aws:sqs:eu-north-1:000000000000:${name}` },
      conditions,
    };
    return observed(name, { ...type, metadata: { ownerReferences }, spec: { forProvider }, status });
  };
  mkdirSync(dir, { recursive: true });
  writeFileSync(path.join(dir, 'xr.yaml'), yaml(xr(spec, { uid })));
  writeFileSync(path.join(dir, 'composition.yaml'), yaml(composition([stepOf(language, names), autoReady])));
  writeFileSync(path.join(dir, 'observed.yaml'), yaml(...names.map(live)));
  return dir;
}

const addedStep = templateStep(
  'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  namespace: default\n  annotations:\n    {{ setResourceNameAnnotation "inventory" }}',
);

/** A git repository with copies of a workload's XR, whose working tree gives each of them one more resource. */
export function writeFleet(dir: string, workload: string, count: number): string {
  const [template, original] = ['xr.yaml', 'composition.yaml'].map((file) =>
    parse(readFileSync(path.join(workload, file), 'utf8')),
  );
  mkdirSync(path.join(dir, 'xrs'), { recursive: true });
  for (let index = 0; index < count; index++) {
    writeFileSync(
      path.join(dir, 'xrs', `${index}.yaml`),
      yaml({ ...template, metadata: { name: `${template.metadata.name}-${index}` } }),
    );
  }
  writeFileSync(path.join(dir, 'composition.yaml'), yaml(original));
  commitAll(dir);
  original.spec.pipeline.splice(-1, 0, { ...addedStep, step: 'inventory' });
  writeFileSync(path.join(dir, 'composition.yaml'), yaml(original));
  return dir;
}

/** Makes a folder a git repository, if it is none, and commits its files. */
export function commitAll(dir: string): void {
  const settings = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.org', '-c', 'gc.auto=0'];
  for (const args of [
    ['init', '--quiet'],
    ['add', '.'],
    ['commit', '--quiet', '--message=Base'],
  ])
    execFileSync('git', [...settings, ...args], { cwd: dir });
}
