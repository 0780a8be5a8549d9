import { kinds } from '../../../apiserver/built-in/tables/kinds.ts';
import type { Model } from '../model.ts';
import type { KindSource, ModelSources } from '../model-sources.ts';
import { kubernetesApiVersion, TEST_GROUP } from '../open-model.ts';
import { versionSchema } from '../version-schema.ts';
import { META_MODULE, META_TEXT, OPEN_MODULE, OPEN_TEXT } from './fixed-modules.ts';
import { openApiDocument } from './openapi-document.ts';

const META: Model = { file: `${META_MODULE}.py`, text: META_TEXT };
const OPEN: Model = { file: `${OPEN_MODULE}.py`, text: OPEN_TEXT };
const KUBERNETES_MODULE = /^io\/k8s\/(?:api\/(\w+)\/(\w+)|(?:apimachinery|apiextensions|kube)\w*\/.*)/;

const foldersOf = (group: string): string => group.split(/[.-]/).reverse().join('/');

/**
 * What it takes to import a module such as `io/upbound/aws/s3/bucket/v1beta1`. A file that ends in `.json` is the
 * schema from which that module is generated. Nothing if a build would not have it.
 */
export function pythonModels(location: string, sources: ModelSources): Model[] {
  if (location === META_MODULE) return [META];
  const kubernetes = KUBERNETES_MODULE.exec(location);
  if (kubernetes) {
    const [, folder = '', version = ''] = kubernetes;
    const names = Object.keys(kinds).map((groupKind) => groupKind.replace(/\..*/, ''));
    const apiVersions = names.map((name) => [name.toLowerCase(), kubernetesApiVersion(folder, version, name)] as const);
    return [META, OPEN, openModule(location, Object.fromEntries(apiVersions))];
  }
  const [version = '', kind = '', ...reversed] = location.split('/').reverse();
  const written = reversed.join('.');
  const isTest = written === TEST_GROUP;
  const made = isTest ? undefined : (modelAmong(sources.local, location) ?? modelAmong(sources.packaged(), location));
  if (made) return [META, made];

  const known = isTest ? written : sources.groupsInUse().find((group) => foldersOf(group) === foldersOf(written));
  if (!isTest && known !== undefined && sources.isComplete(known)) return [];
  if (sources.lacksDependencyFor((group) => foldersOf(group) === foldersOf(written))) return [];
  const apiVersion = `${known ?? written}/${version}`;
  const open = isTest ? undefined : { apiVersion, kind, isGuessed: known === undefined };
  return [META, OPEN, { ...openModule(location, { [kind]: apiVersion }), open }];
}

/** What a build would put in the place of a committed module. Nothing if it would keep it, or its CRD is not at hand. */
export function renewedModels(location: string, sources: ModelSources): Model[] {
  const made = modelAmong(sources.outdatedLocal(), location) ?? modelAmong(sources.outdatedPackaged(), location);
  return made ? [META, made] : [];
}

function modelAmong(sources: readonly KindSource[], location: string): Model | undefined {
  const version = location.slice(location.lastIndexOf('/') + 1);
  for (const { group, kind, definition: open } of sources) {
    const [folders, own] = [foldersOf(group), kind.toLowerCase()];
    // A kind that is named like its group gets no folder of its own.
    if (location !== `${folders.endsWith(`/${own}`) ? folders : `${folders}/${own}`}/${version}`) continue;
    const definition = open();
    const schema = definition && versionSchema(definition.object, kind, version);
    if (definition && schema)
      return { file: `${location}.json`, text: openApiDocument(`${group}/${version}`, kind, schema), definition };
  }
  return undefined;
}

function openModule(location: string, apiVersions: Readonly<Record<string, string | undefined>>): Model {
  const top = '.'.repeat(location.split('/').length);
  const text = `from ${top}${OPEN_MODULE} import open_module\n\n__getattr__ = open_module(${JSON.stringify(apiVersions)})\n`;
  return { file: `${location}.py`, text };
}
