import { checkDnsLabel, checkDnsSubdomain } from '../../../languages/formats/names.ts';
import { container, oneField } from './container.ts';
import { distinct, type Field } from './field.ts';
import { annotations, labels } from './labels.ts';

/** The field that each of the usual volume sources cannot do without. */
const VOLUME_TARGETS = {
  configMap: 'name',
  secret: 'secretName',
  persistentVolumeClaim: 'claimName',
  hostPath: 'path',
};

/** Nearly all of a Pod is immutable, but admission adds to most other fields, so what those hold is not known. */
const FIXED_IN_POD = ['name', 'command', 'args', 'env', 'envFrom', 'livenessProbe', 'readinessProbe', 'startupProbe'];

export function pod(root: Field): void {
  podSpec(root.at('spec'), []);
  for (const item of root.at('spec', 'containers').items) {
    for (const name of FIXED_IN_POD) item.at(name).immutable('pod updates may not change this field');
  }
}

/** `claims` are the volumes that a StatefulSet adds. */
export function podTemplate(template: Field, claims: readonly string[] = []): void {
  labels(template.at('metadata', 'labels'));
  annotations(template.at('metadata', 'annotations'));
  podSpec(template.at('spec'), claims);
}

function podSpec(spec: Field, claims: readonly string[]): void {
  const volumes = spec.at('volumes').items.filter((item) => !claims.includes(item.at('name').text));
  volumes.forEach(volume);
  const volumeNames = new Set([...claims, ...volumes.map((item) => item.at('name').text)]);
  const containers = [...spec.at('containers').items, ...spec.at('initContainers').items];
  spec.at('containers').required();
  for (const item of containers) container(item, volumeNames);
  distinct(containers.map((item) => item.at('name')));

  spec.at('restartPolicy').oneOf('Always', 'OnFailure', 'Never');
  spec.at('dnsPolicy').oneOf('ClusterFirstWithHostNet', 'ClusterFirst', 'Default', 'None');
  spec.at('serviceAccountName').named(checkDnsSubdomain);
  spec.at('priorityClassName').named(checkDnsSubdomain);
  labels(spec.at('nodeSelector'));
  for (const toleration of spec.at('tolerations').items) {
    toleration.at('effect').oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute');
    if (toleration.at('operator').text === 'Exists' && toleration.at('value').isSet) {
      toleration.at('value').invalid("value must be empty when `operator` is 'Exists'");
    }
  }
}

function volume(field: Field): void {
  if (field.at('name').required()) field.at('name').named(checkDnsLabel);
  // The server drops an image volume unless a feature gate is on.
  const sources = field.keys.filter((key) => key !== 'name' && key !== 'image');
  if (sources.length > 1) oneField(field, sources, 'volume type');
  for (const [source, target] of Object.entries(VOLUME_TARGETS)) {
    if (field.at(source).isSet) field.at(source, target).required();
  }
  for (const source of sources) field.at(source, 'defaultMode').between(0, 0o777);
}
