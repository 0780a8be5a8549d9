import { hash } from 'node:crypto';
import { parsePackage } from '../../engine/packages.ts';
import { fromRoot, isWithin } from '../../functions/sources.ts';
import { compareBytewise, type Json, type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { FileReader } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import { apisFolderOf, schemasFolderOf } from '../code/projects.ts';
import { dependenciesOf, isInstallation, isProject } from './dependencies.ts';
import { isOpen, isRelease, newestThatFits } from './versions.ts';

/** Gives a reference with a range the version that is known to be in use, and leaves any other as it is. */
export type Lock = (reference: string) => string;

/**
 * Crossplane keeps an installed package for as long as it fits. The best witness of that is a cluster's Lock, then a
 * manifest that installs the package, and then the lock file of a project's schemas.
 */
export function lockOf(manifests: readonly Manifest[], files: FileReader): Lock {
  const witnesses = [
    manifests.flatMap(inClusterLock),
    manifests.filter(isInstallation).flatMap((manifest) => dependenciesOf(manifest).map(({ reference }) => reference)),
    manifests.filter(({ object }) => isProject(object)).flatMap((project) => inLockFile(project, files)),
  ].map((references) => groupBy(references.map(parsePackage), ({ name }) => name));
  return (reference) => {
    if (!isOpen(reference)) return reference;
    const { name, versions } = parsePackage(reference);
    for (const witness of witnesses) {
      const tags = (witness.get(name) ?? []).flatMap((known) => known.versions.filter(isRelease));
      const tag = newestThatFits(versions[0] ?? '*', tags);
      if (tag !== undefined) return `${name}:${tag}`;
    }
    return reference;
  };
}

function inClusterLock({ object }: Manifest): string[] {
  const entries = groupKindOf(object) === 'Lock.pkg.crossplane.io' ? listAt(object, 'packages') : [];
  return entries.map((entry) => `${stringAt(entry, 'source')}:${stringAt(entry, 'version')}`);
}

/** The packages that a project's models were last made from. */
export function inLockFile(project: Manifest, files: FileReader): string[] {
  return Object.keys(lockFileOf(project, files)).map((id) => id.replace(/^xpkg:\/\//, ''));
}

/** Whether its models were last made from its APIs as they are. The tools record a digest of all YAML in that folder. */
export function isLockedApis(project: Manifest, files: FileReader): boolean {
  const folder = apisFolderOf(project);
  const inWalkingOrder = (file: string): string => file.replaceAll('/', '\0');
  const texts = [...files.keys(folder)]
    .filter((file) => isWithin(folder, file) && /\.ya?ml$/i.test(file))
    .sort((left, right) => compareBytewise(inWalkingOrder(left), inWalkingOrder(right)))
    .map((file) => files.get(file) ?? '');
  return Object.values(lockFileOf(project, files)).includes(hash('sha256', texts.join('')));
}

/** One that does not parse locks nothing, and the version that is then assumed is reported. */
function lockFileOf(project: Manifest, files: FileReader): JsonObject {
  try {
    return (
      objectAt(JSON.parse(files.get(fromRoot(schemasFolderOf(project), '.lock.json')) ?? '{}') as Json, 'packages') ??
      {}
    );
  } catch {
    return {};
  }
}
