import type * as Toml from 'smol-toml';
import { nameMatcher } from '../../../config/name-matcher.ts';
import { FUNCTION_CRASHED, type PythonBuild } from '../../../engine/pipeline/program.ts';
import { fromRoot, isWithin } from '../../../functions/sources.ts';
import { lazyLibrary } from '../../../languages/lazy.ts';
import { type Json, listAt, objectAt, stringAt, valueAt } from '../../../manifests/json.ts';
import type { FileReader } from '../../../support/bundle.ts';
import { InputError, UnsupportedError } from '../../../support/errors.ts';
import { groupBy } from '../../../support/group-by.ts';
import { API_VERSION } from '../../models/names.ts';
import { importsOf } from './python-imports.ts';
import type { SourceFiles } from './source-files.ts';

const toml = lazyLibrary<typeof Toml>('smol-toml');

export interface PythonSource {
  readonly build: PythonBuild;
  readonly models: readonly ImportedModel[];
}

/** A module of the `models` package, such as `io/upbound/aws/s3/bucket/v1beta1`. */
export interface ImportedModel {
  readonly location: string;
  readonly isCommitted: boolean;
}

const MODELS_PACKAGE = 'crossplane-models';
const SDK = 'crossplane-function-sdk-python';
/** For a function of `up` that names no version. */
const USUAL_SDK = `${SDK}==0.11.0`;
const BY_NAME = /^[a-z\d][\w.-]*\s*(\[[\w\s,.-]*\])?[\w\s().,*+!<>=~-]*(;[^@/\\\n]*)?$/i;

const nameIn = (requirement: string): string =>
  (/^[\w.-]*/.exec(requirement)?.[0] ?? '').toLowerCase().replaceAll(/[_.-]+/g, '-');
const textsAt = (value: Json | undefined, ...path: readonly string[]): string[] =>
  listAt(value, ...path).filter((entry) => typeof entry === 'string');

/** A package with a pyproject.toml, as `crossplane project` and the function template have. */
export function readPythonPackage(folder: string, files: SourceFiles): PythonSource {
  const project = tomlIn(fromRoot(folder, 'pyproject.toml'), files.reader);
  const workspace = workspaceOf(folder, files.reader);
  const requirements: string[] = [];
  const packages = new Set([folder]);
  // Where no repository has it, since all of it is then generated.
  let modelsRoot = fromRoot(folder, '.models');
  for (const current of packages) {
    files.takeFolder(current);
    const own = tomlIn(fromRoot(current, 'pyproject.toml'), files.reader);
    for (const requirement of textsAt(own, 'project', 'dependencies').map((entry) => entry.trim())) {
      const local = localFolderOf(requirement, { folder: current, settings: own }, workspace, files);
      if (nameIn(requirement) === MODELS_PACKAGE) modelsRoot = local ?? modelsRoot;
      else if (local === undefined) requirements.push(requirement);
      else packages.add(local);
    }
  }
  const modelsFolder = fromRoot(modelsRoot, 'models');
  const scripts = objectAt(project, 'project', 'scripts') ?? {};
  return {
    build: {
      language: 'Python',
      layout: 'crossplane',
      script: stringAt(scripts, 'function') || stringAt(scripts, Object.keys(scripts)[0] ?? '') || 'function.main:cli',
      versions: stringAt(project, 'project', 'requires-python'),
      requirements: installable(requirements),
      constraints: lockedVersions(fromRoot(workspace?.folder ?? folder, 'uv.lock'), files.reader),
      importPaths: [...[...packages].flatMap((root) => [root, fromRoot(root, 'src')]), modelsRoot],
      modelsFolder,
      schemas: {},
    },
    models: takeModels(files, modelsFolder, (name) =>
      isWithin('models', name) ? fromRoot(modelsRoot, name) : undefined,
    ),
  };
}

/**
 * A main.py, which `up` lays over an image as the package `function`. It installs nothing, so requirements.txt only
 * tells which SDK and Pydantic that image has.
 */
export function readUpPython(folder: string, files: SourceFiles): PythonSource {
  const modelsFolder = fromRoot(folder, 'model');
  files.takeFolder(folder, (file) => !isWithin(modelsFolder, file));
  const listed = (files.take(fromRoot(folder, 'requirements.txt')) ?? '')
    .split('\n')
    .map((line) => line.replace(/#.*/, '').trim())
    .filter((line) => [SDK, 'pydantic'].includes(nameIn(line)));
  return {
    build: {
      language: 'Python',
      layout: 'up',
      script: '',
      versions: '>=3.11',
      requirements: installable(listed.some((line) => nameIn(line) === SDK) ? listed : [...listed, USUAL_SDK]),
      constraints: [],
      importPaths: [],
      modelsFolder,
      schemas: {},
    },
    models: takeModels(files, modelsFolder, (name) =>
      isWithin('function', name) ? fromRoot(folder, name.slice('function'.length)) : undefined,
    ),
  };
}

/** Takes only the models that are imported, of thousands. */
function takeModels(
  files: SourceFiles,
  modelsFolder: string,
  locate: (name: string) => string | undefined,
): ImportedModel[] {
  const imported = new Map<string, boolean>();
  // The loop also visits the files that it adds.
  for (const [file, text] of files.taken) {
    if (!file.endsWith('.py')) continue;
    for (const location of importsOf(file, text, locate).filter((found) => isWithin(modelsFolder, found))) {
      const isThere = (files.take(`${location}.py`) ?? files.take(`${location}/__init__.py`)) !== undefined;
      if (API_VERSION.test(location.slice(location.lastIndexOf('/') + 1)))
        imported.set(location.slice(modelsFolder.length + 1), isThere);
    }
  }
  return [...imported.keys()].sort().map((location) => ({ location, isCommitted: imported.get(location) ?? false }));
}

/** Installing from an address would run that package's build while the network is open. */
function installable(requirements: readonly string[]): string[] {
  const other = requirements.find((requirement) => !BY_NAME.test(requirement));
  if (other !== undefined) throw notFromIndex(other);
  return [...new Set(requirements)].sort();
}

function notFromIndex(requirement: string): UnsupportedError {
  return new UnsupportedError(
    `its dependency "${nameIn(requirement)}" is neither in the package index nor a folder of the repository`,
  );
}

interface PythonProject {
  readonly folder: string;
  readonly settings: Json;
}

function workspaceOf(start: string, files: FileReader): PythonProject | undefined {
  for (let folder = start; ; folder = fromRoot(folder, '..')) {
    const settings = tomlIn(fromRoot(folder, 'pyproject.toml'), files);
    if (objectAt(settings, 'tool', 'uv', 'workspace')) return { folder, settings };
    if (folder === '') return undefined;
  }
}

function localFolderOf(
  requirement: string,
  project: PythonProject,
  workspace: PythonProject | undefined,
  files: SourceFiles,
): string | undefined {
  const direct = /@\s*(?:file:(?:\/\/)?|\{root:uri\}\/)(?!\/)([^\s;]+)/.exec(requirement)?.[1];
  if (direct !== undefined) return fromRoot(project.folder, direct);
  const name = nameIn(requirement);
  for (const { folder, settings } of workspace ? [project, workspace] : [project]) {
    const sources = Object.entries(objectAt(settings, 'tool', 'uv', 'sources') ?? {});
    const [, source] = sources.find(([key]) => nameIn(key) === name) ?? [];
    if (source === undefined) continue;
    if (stringAt(source, 'path') !== '') return fromRoot(folder, stringAt(source, 'path'));
    const member = workspace && valueAt(source, 'workspace') === true ? memberNamed(name, workspace, files) : undefined;
    if (member === undefined && name !== MODELS_PACKAGE) throw notFromIndex(requirement);
    return member;
  }
  return undefined;
}

function memberNamed(name: string, { folder, settings }: PythonProject, files: SourceFiles): string | undefined {
  const manifests = textsAt(settings, 'tool', 'uv', 'workspace', 'members')
    .map((member) => fromRoot(folder, member, 'pyproject.toml'))
    .sort((left, right) => Number(left.includes('*')) - Number(right.includes('*')));
  for (const pattern of manifests) {
    const matches = pattern.includes('*')
      ? files.under(fromRoot(pattern.replace(/[^/]*\*.*/, ''))).filter(nameMatcher(pattern))
      : [pattern];
    const found = matches.find((file) => nameIn(stringAt(tomlIn(file, files.reader), 'project', 'name')) === name);
    if (found !== undefined) return fromRoot(found, '..');
  }
  return undefined;
}

/** A package that is locked at several versions, each for some platforms, is left to the installer. */
function lockedVersions(file: string, files: FileReader): string[] {
  const locked = listAt(tomlIn(file, files), 'package').filter((entry) => stringAt(entry, 'source', 'registry') !== '');
  return [...groupBy(locked, (entry) => stringAt(entry, 'name'))]
    .filter(([, versions]) => versions.length === 1)
    .map(([name, [entry]]) => `${name}==${stringAt(entry, 'version')}`)
    .filter((constraint) => BY_NAME.test(constraint));
}

function tomlIn(file: string, files: FileReader): Json {
  const { parse, TomlError } = toml();
  try {
    return parse(files.get(file) ?? '') as Json;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const message = `the function cannot be built: ${error.message.split('\n')[0]}`;
    throw new InputError(FUNCTION_CRASHED, message, { file, line: error.line });
  }
}
