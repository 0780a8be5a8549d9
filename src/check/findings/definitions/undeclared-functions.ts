import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { isWithin } from '../../../functions/sources.ts';
import { stringAt } from '../../../manifests/json.ts';
import { nameOf } from '../../../manifests/kubernetes.ts';
import { locate } from '../../../manifests/manifest.ts';
import { installedName } from '../../../repository/code/projects.ts';
import { folderOf } from '../../../repository/nearest.ts';
import { type Dependency, dependenciesOf, isProject } from '../../../repository/packages/dependencies.ts';
import type { Revision } from '../../../repository/revision.ts';
import { nearMiss } from '../../../support/near-miss.ts';
import { isOperation, stepsIn } from './pipelines.ts';

/** The names in `functionRef`s that no Function has, if the repository declares Functions or did so on the base. */
export function undeclaredFunctions(revision: Revision, base?: Revision): Diagnostic[] {
  const { byRole } = revision.documents;
  const declared = declaredNames(revision);
  const scopes = [revision, ...(base ? [base] : [])].flatMap(foldersWithDeclarations);
  // The package manager calls what it installs ORGANISATION-REPOSITORY, and a Configuration may bring any such Function.
  const hasConfigurations = dependenciesIn(revision).some(({ kind }) => kind === 'Configuration');
  const projectPrefixes = byRole.required
    .filter(({ object }) => isProject(object))
    .map(({ object }) => installedName(stringAt(object, 'spec', 'repository')));
  const mayBeSupplied = (name: string): boolean =>
    (hasConfigurations && !name.startsWith('function-')) || projectPrefixes.some((prefix) => name.startsWith(prefix));

  const pipelines = [...byRole.composition, ...byRole.required.filter(({ object }) => isOperation(object))];
  const covered = pipelines.filter(({ file }) => scopes.some((folder) => isWithin(folder, file)));
  return covered.flatMap((manifest) =>
    stepsIn(manifest.object).flatMap(({ step, path }): Diagnostic[] => {
      const name = stringAt(step, 'functionRef', 'name');
      if (name === '' || declared.includes(name) || mayBeSupplied(name)) return [];
      const meant =
        declared.find((other) => name.endsWith(`-${other}`) || other.endsWith(`-${name}`)) ?? nearMiss(name, declared);
      return [
        {
          code: 'undeclared-function',
          severity: 'warning',
          message: `No Function of the repository is named "${name}". A step that calls it fails unless the cluster has one.`,
          fix: `Declare that Function, or call one that is declared.${meant ? ` Did you mean "${meant}"?` : ''}`,
          ...locate(manifest, [...path, 'functionRef', 'name']),
        },
      ];
    }),
  );
}

function dependenciesIn({ documents }: Revision): Dependency[] {
  return documents.byRole.required.flatMap(dependenciesOf);
}

/** A Function manifest speaks for the whole repository, and a package's dependencies only for its own folder. */
function foldersWithDeclarations(revision: Revision): string[] {
  if (revision.documents.byRole.function.length > 0) return [''];
  return dependenciesIn(revision).flatMap(({ kind, file }) => (kind === 'Function' ? [folderOf(file)] : []));
}

function declaredNames(revision: Revision): string[] {
  const implied = dependenciesIn(revision).filter(({ kind }) => kind === 'Function');
  return [
    ...new Set([
      ...revision.documents.byRole.function.map(({ object }) => nameOf(object)),
      ...implied.map(({ reference }) => installedName(reference)),
    ]),
  ];
}
