import { OPEN_FILE } from '../../languages/kcl/runtime/open-schemas.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Downloads } from '../downloads.ts';
import { crdModel } from './crd-model.ts';
import { IMPORT_META, META_MODELS, META_PACKAGE } from './fixed-models.ts';
import type { Model, Provision } from './model.ts';
import type { ModelRequest } from './model-reads.ts';
import { type KindSource, type ModelInputs, ModelSources } from './model-sources.ts';
import { foldersOf, type ModelPath, readModelPath } from './names.ts';
import { kubernetesApiVersion, likelyGroup, openModel, TEST_GROUP } from './open-model.ts';
import { pythonModels, renewedModels } from './python/python-models.ts';
import { versionSchema } from './version-schema.ts';

const KUBERNETES_PACKAGE = /^io\/k8s\/(?:api\/(\w+)\/(\w+)|(?:apimachinery|apiextensions|kube)\w*\/.*)/;

/** The `models` package that a build would give a project's KCL, made a kind at a time as code names them. */
export class ProjectModels {
  readonly #sources: ModelSources;
  readonly #downloads: Downloads;
  readonly #provisions = new Map<string, Provision>();

  constructor(project: Manifest, inputs: ModelInputs) {
    this.#sources = new ModelSources(project, inputs);
    this.#downloads = inputs.repository.downloads;
  }

  /** For the package at a path such as `io/upbound/aws/s3/v1beta1`. A name that it would not have gets no file. */
  provide({ location, names, language, isCommitted }: Omit<ModelRequest, 'project'>): Provision {
    const key = [language, isCommitted, location, ...names].join(' ');
    const known = this.#provisions.get(key);
    if (known) return known;
    const provision = language
      ? (isCommitted ? renewedModels : pythonModels)(location, this.#sources)
      : this.#make(location, names);
    if (this.#downloads.isPending) return { reason: 'what it is made from has not been downloaded' };
    this.#provisions.set(key, provision);
    return provision;
  }

  #make(location: string, names: readonly string[]): Provision {
    if (location === META_PACKAGE) return [{ file: `${location}/meta.k`, text: META_MODELS }];
    // A package exists though none of its names is used.
    const empty = { file: `${location}/_.k`, text: IMPORT_META };
    const kubernetes = KUBERNETES_PACKAGE.exec(location);
    const path = kubernetes ? undefined : readModelPath(location);
    if (path) {
      const models = names.map((name) => this.#modelOf(location, path, name));
      const lost = names.find((_, index) => models[index] === undefined && path.folders === undefined);
      if (lost !== undefined) return { reason: `no XRD or CRD at hand defines ${lost}, and the path names no group` };
      return [empty, ...models.filter((model) => model !== undefined)];
    }
    const built = [...this.#sources.built(location)].map(([file, text]) => ({ file, text }));
    if (built.length > 0) return built;
    if (!kubernetes) return { reason: 'it is not the path of an API group and version' };
    const [, folder = '', version = ''] = kubernetes;
    const open = (name: string): string => openModel(name, kubernetesApiVersion(folder, version, name), 'any');
    return [empty, ...names.map((name) => ({ file: `${location}/${name}.k`, text: open(name) }))];
  }

  #modelOf(location: string, path: ModelPath, name: string): Model | undefined {
    const { folders, version } = path;
    const sources = this.#sources;
    const standIn = (apiVersion?: string, ending = OPEN_FILE): Model => ({
      file: `${location}/${name}${ending}`,
      text: openModel(name, apiVersion),
    });
    const isPart = folders !== undefined && name.toLowerCase().startsWith(folders.toReversed().join('') + version);
    if (isIn(TEST_GROUP, folders ?? [])) return standIn(isPart ? undefined : `${TEST_GROUP}/${version}`, '.k');

    const made =
      modelAmong(sources.local, location, path, name) ?? modelAmong(sources.packaged(), location, path, name);
    if (made) return made;
    const groups = sources.groupsInUse();
    const known = folders && groups.find((group) => isIn(group, folders));
    if (known !== undefined && sources.isComplete(known)) return undefined;
    const [file, text] = [...sources.built(location)].find(([, built]) => declares(built, name)) ?? [];
    if (file !== undefined && text !== undefined) return { file, text };
    if (folders === undefined || !/^[A-Z]/.test(name)) return undefined;
    if (sources.lacksDependencyFor((group) => isIn(group, folders))) return undefined;
    if (isPart) return standIn();
    const apiVersion = `${known ?? likelyGroup(folders, groups)}/${version}`;
    return { ...standIn(apiVersion), open: { apiVersion, kind: name, isGuessed: known === undefined } };
  }
}

function isIn(group: string, folders: readonly string[]): boolean {
  return foldersOf(group).join('/') === folders.join('/');
}

function declares(text: string, name: string): boolean {
  return new RegExp(String.raw`^(schema +)?${name}\b`, 'm').test(text);
}

/** The model that declares a name: that of a kind, or of a part of one, which starts with its group, version and kind. */
function modelAmong(
  sources: readonly KindSource[],
  location: string,
  path: ModelPath,
  name: string,
): Model | undefined {
  const { folders, version } = path;
  const wanted = name.toLowerCase();
  for (const { group, kind, definition: open } of sources) {
    const stem = `${group}${version}${kind}`.replaceAll(/\W/g, '').toLowerCase();
    if (kind !== name && !wanted.startsWith(stem)) continue;
    if ((folders && !isIn(group, folders)) || (path.kind ?? kind).toLowerCase() !== kind.toLowerCase()) continue;
    const definition = open();
    const schema = definition && versionSchema(definition.object, kind, version);
    const text = schema && crdModel({ group, version, kind }, schema);
    if (definition && text && declares(text, name))
      return { file: `${location}/${kind.toLowerCase()}.k`, text, definition };
  }
  return undefined;
}
