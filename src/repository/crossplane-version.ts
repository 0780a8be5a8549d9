import { type CrossplaneRange, rangeOfPackage, rangeOfSetting } from '../engine/crossplane-version.ts';
import { isWithin } from '../functions/sources.ts';
import { objectAt } from '../manifests/json.ts';
import { groupKindOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import type { FileReader } from '../support/bundle.ts';
import { remembered } from '../support/remembered.ts';
import { folderOf, nearest } from './nearest.ts';
import { isProject } from './packages/dependencies.ts';
import type { Revision } from './revision.ts';

const packages = new WeakMap<object, readonly Manifest[]>();

/** What the settings say of the Crossplane that a Composition runs on, or else the package that holds it. */
export function statedCrossplane(
  { config, documents }: Revision<FileReader>,
  { file }: Manifest,
): CrossplaneRange | undefined {
  if (config.crossplane) return rangeOfSetting(config.crossplane);
  const all = remembered(packages, documents, () => documents.byRole.required.filter(constrainsCrossplane));
  const holders = all.filter((metadata) => isWithin(folderOf(metadata.file), file));
  const holder = nearest(holders, [file]);
  return holder && rangeOfPackage(holder.object);
}

function constrainsCrossplane({ object }: Manifest): boolean {
  const isPackage = groupKindOf(object) === 'Configuration.meta.pkg.crossplane.io' || isProject(object);
  return isPackage && objectAt(object, 'spec', 'crossplane') !== undefined;
}
