import { jsonEqual } from '../../manifests/json.ts';
import { identityOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Reading } from '../evidence.ts';
import type { Side } from './run/side.ts';

/** The documents and source files that one side of a case has read, and that the other lacks or has differently. */
export function changedInputs(
  base: Side,
  head: Side,
  counts = (_side: Side, _manifest: Manifest): boolean => true,
): Reading[] {
  const onlyIn = (side: Reading['side'], own: Side, other: Side): Reading[] => {
    const others = groupBy(other.inputs.manifests, ({ object }) => identityOf(object));
    const documents = own.inputs.manifests
      .filter((manifest) => manifest !== own.case.xr && counts(own, manifest))
      .filter(({ object }) => !others.get(identityOf(object))?.some((copy) => jsonEqual(copy.object, object)));
    const otherFiles = new Set(other.inputs.sourceFiles);
    const files = own.inputs.sourceFiles.filter(
      (file) =>
        !otherFiles.has(file) || own.inputs.revision.bundle.get(file) !== other.inputs.revision.bundle.get(file),
    );
    return [
      ...documents.map(({ file, object }) => ({ side, file, identity: identityOf(object) })),
      ...files.map((file) => ({ side, file })),
    ];
  };
  return [...onlyIn('base', base, head), ...onlyIn('head', head, base)];
}

/** For sides that both ran with no obstacle. An XR that is pinned to a revision shows nothing of a newer one. */
export function comparedInputs(base: Side, head: Side): Reading[] {
  return changedInputs(base, head, ({ picker }, manifest) => !picker.passedOver.has(manifest));
}
