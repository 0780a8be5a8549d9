import { checkDnsSubdomain } from '../../../languages/formats/names.ts';
import { compareAmounts } from '../quantities.ts';
import { type Field, immutable } from './field.ts';

/** The fields of a PersistentVolume's spec that do not say where its data is. */
const NOT_SOURCES = new Set([
  'accessModes',
  'capacity',
  'claimRef',
  'mountOptions',
  'nodeAffinity',
  'persistentVolumeReclaimPolicy',
  'storageClassName',
  'volumeAttributesClassName',
  'volumeMode',
]);

/** A claim counts as bound, and its class as one that lets it grow. */
export function claim(root: Field): void {
  const spec = root.at('spec');
  claimSpec(spec);
  immutable('accessModes', 'selector', 'volumeMode', 'resources.limits')(spec);
  // What a claim leaves out, the cluster may have set to the very value that it now gives.
  for (const name of ['storageClassName', 'volumeName']) if (spec.at(name).old) spec.at(name).immutable();
  const size = spec.at('resources', 'requests', 'storage');
  if (compareAmounts(size.value, size.old) < 0) size.forbidden('field can not be less than status.capacity');
}

export function claimSpec(spec: Field): void {
  volumeSpec(spec, spec.at('resources', 'requests', 'storage'));
}

export function persistentVolume(root: Field): void {
  const spec = root.at('spec');
  volumeSpec(spec, spec.at('capacity', 'storage'));
  spec.at('persistentVolumeReclaimPolicy').oneOf('Delete', 'Recycle', 'Retain');
  spec.at('volumeMode').immutable();
  const sources = spec.keys.filter((name) => !NOT_SOURCES.has(name));
  if (sources.length === 0) spec.refuse({ type: 'FieldValueRequired', detail: 'must specify a volume type' });
  for (const name of sources) {
    // A secret for resizing may be added later.
    const gainsSecret =
      spec.at(name, 'controllerExpandSecretRef').isSet && !spec.at(name, 'controllerExpandSecretRef').old;
    if (!gainsSecret) spec.at(name).immutable();
  }
}

export function storageClass(root: Field): void {
  root.at('provisioner').required();
  root.at('reclaimPolicy').oneOf('Delete', 'Retain');
  root.at('volumeBindingMode').oneOf('Immediate', 'WaitForFirstConsumer');
  immutable('provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode')(root);
}

function volumeSpec(spec: Field, size: Field): void {
  const modes = spec.at('accessModes');
  modes.required('at least 1 access mode is required');
  for (const mode of modes.items)
    if (mode.required()) mode.oneOf('ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOnce', 'ReadWriteOncePod');
  if (size.required() && compareAmounts(size.value, 0) <= 0) size.invalid('must be greater than zero');
  spec.at('storageClassName').named(checkDnsSubdomain);
  spec.at('volumeMode').oneOf('Block', 'Filesystem');
}
