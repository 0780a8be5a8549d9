import path from 'node:path/posix';
import { CONFIG_FILE } from '../../config/config.ts';
import { fromRoot } from '../../functions/sources.ts';
import { isList, isObject, type Json, listAt, stringAt } from '../../manifests/json.ts';
import { readUserFile } from '../../manifests/yaml/user-file.ts';
import { functionsFolderOf, isProjectFile, testsFolderOf } from '../../repository/code/projects.ts';
import { MARKERS } from '../../repository/composition-tests/suite-folders.ts';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { kclReadsIn } from './kcl-reads.ts';
import { foldersAbove } from './tree.ts';

const MANIFEST = /\.(ya?ml|json)$/i;
const FUNCTION_SOURCE = /(\.(k|tmpl|gotmpl|tpl)|(^|\/)kcl\.mod(\.lock)?)$/;
const CREDENTIALS =
  /(\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate|kubeconfig)|(^|\/)(\.env\.[^/]*|\.envrc|\.netrc|\.npmrc|id_(rsa|dsa|ecdsa|ed25519)|credentials|kubeconfig))$/i;

const MEDIA = /\.(png|jpe?g|gif|svg|ico|webp|pdf|mp[34]|mov|woff2?|ttf|zip|gz|tgz|tar|xpkg|jar|whl|exe|so|bin)$/i;
const PLAIN_FILE =
  /(\.(md|txt|rst|adoc|html|css|sh|go|py|[cm]?[jt]s|toml|lock|mk|tf|ini|cfg|conf|log)|(^|\/)(LICENSE|NOTICE|README|(CODE)?OWNERS|Makefile|Dockerfile|\.\w+(ignore|rc|config)))$/i;

/** Settings whose paths only narrow a check, lie in an image, are data, or name keys that must stay on this machine. */
const NOT_INPUTS = new Set(['paths', 'silence', 'tls', 'source', 'placeholder', 'xr', 'overrides', 'command']);

/** Whether a file is read for its name alone. */
export function isRelevant(file: string): boolean {
  return MANIFEST.test(file) || FUNCTION_SOURCE.test(file);
}

export function looksLikeCredentials(file: string): boolean {
  return CREDENTIALS.test(file);
}

/** Images, archives and programs, which no function reads as text. */
export function isMedia(file: string): boolean {
  return MEDIA.test(file);
}

/** For a link that cannot be followed, only its name says whether manifests may lie behind it. */
export function mayBeFolder(link: string): boolean {
  return !isMedia(link) && !PLAIN_FILE.test(link) && !looksLikeCredentials(link);
}

/** The `paths` of a crosscheck.yaml that has not been validated yet. */
export function pathsIn(settings: string): string[] {
  return listAt(documentsOf(CONFIG_FILE, settings)[0], 'paths').filter((entry) => typeof entry === 'string');
}

/** Matches the files, whatever their extension, that the loaded settings, Compositions, KCL and projects refer to. */
export function referencedBy(loaded: Bundle): (file: string) => boolean {
  const settings = documentsOf(CONFIG_FILE, loaded.get(CONFIG_FILE) ?? '').flatMap((document) =>
    stringsIn(document, ''),
  );
  const { functions, tests } = projectFoldersIn(loaded);
  const marksTest = (file: string): boolean =>
    Object.hasOwn(MARKERS, path.basename(file)) && tests.includes(fromRoot(file, '../..'));
  const places = new Set([...settings.map(({ text }) => fromRoot(text)), ...functions]);
  // These are looked for from each Composition upwards, so they can lie in any folder.
  const pasted = settings.filter(({ key }) => key === 'file').map(({ text }) => text);
  const ofKcl = kclReadsIn(loaded);
  const endings = new Set([...dirPathsIn(loaded), ...pasted, ...ofKcl.places].map((reference) => fromRoot(reference)));
  const isNamed = (location: string): boolean =>
    places.has(location) || endingsOf(location).some((ending) => endings.has(ending));

  const isRootFunction = mappedFunctionsIn(loaded).includes('');

  return (file) =>
    isNamed(file) ||
    ofKcl.extensions.has(path.extname(file)) ||
    (isRootFunction && !/(^|\/)\./.test(file)) ||
    marksTest(file) ||
    foldersAbove(file).some((folder) => isNamed(folder) && !file.includes('/.', folder.length));
}

/** Those that the settings name, those of projects, and those of tests in Python, which are run as functions are. */
export function functionFoldersIn(loaded: Bundle): string[] {
  const { functions, tests } = projectFoldersIn(loaded);
  const isPython = (file: string): boolean => /\/(main\.py|pyproject\.toml)$/.test(file);
  const embedded = [...loaded.keys()].filter((file) => {
    const root = fromRoot(file, '../..');
    return functions.includes(root) || (tests.includes(root) && isPython(file));
  });
  return [...new Set([...mappedFunctionsIn(loaded), ...embedded.map((file) => fromRoot(file, '..'))])];
}

function mappedFunctionsIn(loaded: Bundle): string[] {
  return listAt(documentsOf(CONFIG_FILE, loaded.get(CONFIG_FILE) ?? '')[0], 'functions')
    .filter((entry) => stringAt(entry, 'path') !== '')
    .map((entry) => fromRoot(stringAt(entry, 'path')));
}

function projectFoldersIn(loaded: Bundle): { functions: string[]; tests: string[] } {
  const projects = [...loaded]
    .filter(([file]) => isProjectFile(file))
    .map(([file, text]) => ({ file, object: documentsOf(file, text).find(isObject) ?? {} }));
  return { functions: projects.map(functionsFolderOf), tests: projects.map(testsFolderOf) };
}

function endingsOf(folder: string): string[] {
  return [folder, ...foldersAbove(folder).map(({ length }) => folder.slice(length + 1))];
}

function dirPathsIn(loaded: Bundle): string[] {
  return [...loaded]
    .filter(([file, text]) => MANIFEST.test(file) && text.includes('dirPath'))
    .flatMap(([file, text]) => documentsOf(file, text))
    .flatMap((document) => stringsIn(document, ''))
    .flatMap(({ key, text }) => (key === 'dirPath' ? [text] : []));
}

function stringsIn(value: Json | undefined, key: string): { key: string; text: string }[] {
  if (NOT_INPUTS.has(key)) return [];
  if (typeof value === 'string') return [{ key, text: value }];
  if (isList(value)) return value.flatMap((item) => stringsIn(item, key));
  return isObject(value) ? Object.entries(value).flatMap(([name, field]) => stringsIn(field, name)) : [];
}

/** A file that does not parse gives no documents here. The check reports the error later. */
function documentsOf(file: string, text: string): Json[] {
  try {
    return readUserFile(file, text).map(({ value }) => value);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
