import type { Matcher } from '../../../config/name-matcher.ts';
import { isWithin } from '../../../functions/sources.ts';
import { schemasFolderOf } from '../../../repository/code/projects.ts';
import { isProject } from '../../../repository/packages/dependencies.ts';
import type { Revision } from '../../../repository/revision.ts';

/** Tells the paths of the models that a project's build writes. A check makes its own from the XRDs and CRDs. */
export function generatedBy(revisions: readonly Revision[]): Matcher {
  const folders = revisions
    .flatMap(({ documents }) => documents.byRole.required.filter(({ object }) => isProject(object)))
    .map(schemasFolderOf)
    .flatMap((folder) => ['kcl', 'python', 'go', 'json'].map((language) => `${folder}/${language}`));
  return (path) => folders.some((folder) => isWithin(folder, path));
}
