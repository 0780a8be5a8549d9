import { unsilenced } from '../../../config/silence.ts';
import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { isWithin } from '../../../functions/sources.ts';
import { stringAt } from '../../../manifests/json.ts';
import { identityOf, nameOf } from '../../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../../manifests/manifest.ts';
import { installedName } from '../../../repository/code/projects.ts';
import { folderOf } from '../../../repository/nearest.ts';
import { type Dependency, dependenciesOf, isProject } from '../../../repository/packages/dependencies.ts';
import type { Revision } from '../../../repository/revision.ts';
import { groupBy } from '../../../support/group-by.ts';
import type { Path } from '../../../support/location.ts';
import { nearMiss } from '../../../support/near-miss.ts';
import { digestOf } from '../../digests.ts';
import type { BundleConcern } from '../../outcome.ts';
import type { Plan } from '../../plan.ts';
import { isOperation, stepsIn } from './pipelines.ts';

/** A step's call of a Function. */
interface Call {
  readonly manifest: Manifest;
  readonly step: string;
  readonly name: string;
  readonly path: Path;
}

export function undeclaredFunctions(revision: Revision, base?: Revision): Diagnostic[] {
  return undeclaredCalls(revision, base).map(({ diagnostic }) => diagnostic);
}

/** The Functions that the change leaves undeclared, where the base had a declared one. Only a cluster may have them. */
export function lostFunctions({ head, base, rules, masker }: Plan): BundleConcern[] {
  const calls = undeclaredCalls(head, base).filter(({ diagnostic }) => unsilenced([diagnostic], rules.silence).length);
  if (base === undefined || calls.length === 0) return [];
  const siteOf = ({ manifest, step }: Call): string => `${identityOf(manifest.object)} ${step}`;
  const callOf = (call: Call): string => `${siteOf(call)} ${call.name}`;
  const declared = declaredNames(base);
  const earlier = callsIn(base);
  const working = earlier.filter(({ name }) => declared.includes(name));
  const [names, sites] = [new Set(working.map(({ name }) => name)), new Set(working.map(siteOf))];
  // Of two copies of a Composition, one may have called an undeclared Function all along.
  const old = new Set(earlier.map(callOf));
  const lost = calls.filter((call) => names.has(call.name) || (sites.has(siteOf(call)) && !old.has(callOf(call))));
  return [...groupBy(lost, ({ name }) => name)].map(([name, callers]) => ({
    reason: 'unknown-effect',
    summary: masker.name(
      `A step that had a declared Function now calls "${name}", which is not declared. It fails unless the cluster has that Function.`,
    ),
    digest: digestOf(...callers.map(callOf).sort()),
  }));
}

/** The names in `functionRef`s that no Function has, if the repository declares Functions or did so on the base. */
function undeclaredCalls(revision: Revision, base?: Revision): (Call & { readonly diagnostic: Diagnostic })[] {
  const { byRole } = revision.documents;
  // A file that no longer parses has an error of its own, and may well declare what it did.
  const unreadable = base?.documents.byRole.function.filter(({ file }) => revision.documents.unreadable.has(file));
  const declared = [...declaredNames(revision), ...(unreadable ?? []).map(({ object }) => nameOf(object))];
  const scopes = [revision, ...(base ? [base] : [])].flatMap(foldersWithDeclarations);
  // The package manager calls what it installs ORGANISATION-REPOSITORY, and a Configuration may bring any such Function.
  const hasConfigurations = dependenciesIn(revision).some(({ kind }) => kind === 'Configuration');
  const projectPrefixes = byRole.required
    .filter(({ object }) => isProject(object))
    .map(({ object }) => installedName(stringAt(object, 'spec', 'repository')));
  const mayBeSupplied = (name: string): boolean =>
    (hasConfigurations && !name.startsWith('function-')) || projectPrefixes.some((prefix) => name.startsWith(prefix));

  return callsIn(revision).flatMap((call) => {
    const { manifest, name, path } = call;
    const isCovered = scopes.some((folder) => isWithin(folder, manifest.file));
    if (!isCovered || name === '' || declared.includes(name) || mayBeSupplied(name)) return [];
    const meant =
      declared.find((other) => name.endsWith(`-${other}`) || other.endsWith(`-${name}`)) ?? nearMiss(name, declared);
    const diagnostic: Diagnostic = {
      code: 'undeclared-function',
      severity: 'warning',
      message: `No Function of the repository is named "${name}". A step that calls it fails unless the cluster has one.`,
      fix: `Declare that Function, or call one that is declared.${meant ? ` Did you mean "${meant}"?` : ''}`,
      ...locate(manifest, [...path, 'functionRef', 'name']),
    };
    return [{ ...call, diagnostic }];
  });
}

function callsIn({ documents: { byRole } }: Revision): Call[] {
  return [...byRole.composition, ...byRole.required.filter(({ object }) => isOperation(object))].flatMap((manifest) =>
    stepsIn(manifest.object).map(({ step, path }) => ({
      manifest,
      step: stringAt(step, 'step'),
      name: stringAt(step, 'functionRef', 'name'),
      path,
    })),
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
