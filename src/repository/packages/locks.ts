import { parsePackage } from '../../engine/packages.ts';
import { fromRoot } from '../../functions/sources.ts';
import { type Json, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { FileReader } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import { schemasFolderOf } from '../code/projects.ts';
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

/** One that does not parse locks nothing, and the version that is then assumed is reported. */
function inLockFile(project: Manifest, files: FileReader): string[] {
  try {
    const lock = JSON.parse(files.get(fromRoot(schemasFolderOf(project), '.lock.json')) ?? '{}') as Json;
    return Object.keys(objectAt(lock, 'packages') ?? {}).map((id) => id.replace(/^xpkg:\/\//, ''));
  } catch {
    return [];
  }
}
