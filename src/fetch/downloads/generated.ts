import { realpathSync } from 'node:fs';
import path from 'node:path';
import type { Bundle } from '../../support/bundle.ts';
import { isFolder, readFolder } from '../folder.ts';

/** The KCL models that a project's tools have written into the working tree. */
export async function generatedFiles(workingTree: string | undefined, folder: string): Promise<Bundle> {
  if (workingTree !== undefined) {
    const location = path.join(workingTree, folder);
    const isInside =
      isFolder(location) && realpathSync(location).startsWith(path.join(realpathSync(workingTree), path.sep));
    if (isInside) return readFolder(location);
  }
  throw new Error(`${folder} is not in the working tree`);
}
