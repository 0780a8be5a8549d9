import type { Config } from '../../config/schema.ts';
import { isComposition } from '../../engine/crossplane.ts';
import { fromRoot, isWithin } from '../../functions/sources.ts';
import { listAt, stringAt } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { folderOf } from '../nearest.ts';

/**
 * Tells which files Compositions may read as templates, or have pasted in. They can end in .yaml and yet be no
 * manifests.
 */
export function templateFolders(manifests: readonly Manifest[], configs: readonly Config[]): (file: string) => boolean {
  const mappings = configs.flatMap(({ sources = [] }) => sources);
  const pasted = configs.flatMap(({ paste = [] }) => paste.map(({ file }) => file));
  const places = new Set<string>();
  for (const { file, object } of manifests.filter((manifest) => isComposition(manifest.object))) {
    const dirPaths = listAt(object, 'spec', 'pipeline')
      .map((step) => stringAt(step, 'input', 'fileSystem', 'dirPath'))
      .filter((dirPath) => fromRoot(dirPath) !== '');
    for (const { source, path } of mappings)
      if (dirPaths.some((dirPath) => isWithin(fromRoot(source), fromRoot(dirPath)))) places.add(fromRoot(path));
    for (const folder of upFrom(folderOf(file)))
      for (const wanted of [...dirPaths, ...pasted]) places.add(fromRoot(folder, wanted));
  }
  places.delete('');
  return (file) => places.size > 0 && upFrom(file).some((place) => places.has(place));
}

/** A path, and each folder above it as far as the root. */
function upFrom(location: string): string[] {
  return location === '' ? [''] : [location, ...upFrom(folderOf(location))];
}
