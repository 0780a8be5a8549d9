import { parsePackage } from '../../engine/packages.ts';
import { fromRoot, isWithin } from '../../functions/sources.ts';
import { stringAt } from '../../manifests/json.ts';
import { apiVersionOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { FileReader } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import { folderOf } from '../nearest.ts';

export const PROJECT_FILES = ['crossplane-project.yaml', 'upbound.yaml'];

export const isProjectFile = (file: string): boolean => PROJECT_FILES.includes(file.slice(file.lastIndexOf('/') + 1));

/** Where a project's build puts a function's code in its image. */
export const EMBEDDED_SOURCE = '/src';
const MAX_NAME_LENGTH = 63;

/** A function whose code is a folder of a project. */
export interface EmbeddedFunction {
  /** What the project would publish it as. */
  readonly package: string;
  readonly folder: string;
  readonly project: Manifest;
  /** Nothing for a language that has no built-in. */
  readonly builtin: 'function-kcl' | 'function-go-templating' | undefined;
}

export const functionsFolderOf = (project: Manifest): string => folderNamed(project, 'functions');
export const testsFolderOf = (project: Manifest): string => folderNamed(project, 'tests');
export const apisFolderOf = (project: Manifest): string => folderNamed(project, 'apis');

function folderNamed({ file, object }: Manifest, name: string): string {
  return fromRoot(folderOf(file), stringAt(object, 'spec', 'paths', name) || name);
}

/** The function of a project that a cluster would know by some name. */
export function embeddedFunction(project: Manifest, name: string, files: FileReader): EmbeddedFunction | undefined {
  const repository = stringAt(project.object, 'spec', 'repository');
  if (repository === '' || !name.startsWith(installedName(repository))) return undefined;
  const root = functionsFolderOf(project);
  const paths = [...files.keys(root)]
    .filter((file) => isWithin(root, file))
    .map((file) => fromRoot(file.slice(root.length)));
  for (const [folder, contents] of groupBy(
    paths.filter((file) => file.includes('/')),
    (file) => file.slice(0, file.indexOf('/')),
  )) {
    const reference = `${repository}_${folder}`;
    if (installedName(reference) !== name) continue;
    return {
      package: reference,
      folder: fromRoot(root, folder),
      project,
      builtin: builtinFor(folder, contents),
    };
  }
  return undefined;
}

function builtinFor(folder: string, contents: readonly string[]): EmbeddedFunction['builtin'] {
  if (contents.includes(`${folder}/kcl.mod`)) return 'function-kcl';
  const visible = contents.filter((file) => !file.includes('/.'));
  return visible.every((file) => /\.(go)?tmpl$/.test(file)) ? 'function-go-templating' : undefined;
}

/** Where a project's tools write its models, for every language. */
export function schemasFolderOf(project: Manifest): string {
  return isUpbound(project) ? fromRoot(folderOf(project.file), '.up') : folderNamed(project, 'schemas');
}

/** Where they may have left the KCL models. */
export function modelFoldersOf(project: Manifest): string[] {
  const kcl = fromRoot(schemasFolderOf(project), 'kcl');
  return isUpbound(project) ? [`${kcl}/models`] : [`${kcl}/models`, kcl];
}

/**
 * Whether a dependency's folder stands for the project's models. The tools link them into each function and test, and
 * git usually ignores what the link leads to. A folder that is there though the models are not is the author's own.
 */
export function leadsToModels(project: Manifest, location: string, files: FileReader): boolean {
  const folders = modelFoldersOf(project);
  if (folders.includes(location)) return true;
  const namesIn = (folder: string): string[] =>
    [...files.keys(folder)].filter((file) => isWithin(folder, file)).map((file) => file.slice(folder.length));
  const isCopy = (folder: string): boolean => {
    const built = new Set(namesIn(folder));
    return namesIn(location).every((name) => built.has(name));
  };
  return /\/models?$/.test(location) && folders.some(isCopy);
}

export function isUpbound({ object }: Manifest): boolean {
  return apiVersionOf(object).includes('upbound.io');
}

/** The name under which the package manager installs a dependency: its repository, without the registry, as a DNS label. */
export function installedName(reference: string): string {
  return parsePackage(reference)
    .name.replace(/^(localhost|[^/]*[.:][^/]*)\//, '')
    .slice(0, MAX_NAME_LENGTH)
    .replaceAll(/[./:]/g, '-')
    .replaceAll(/[^a-z\d-]/g, '')
    .replaceAll(/^-+|-+$/g, '');
}
