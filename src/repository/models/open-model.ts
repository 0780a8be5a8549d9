import { kinds } from '../../apiserver/built-in/tables/kinds.ts';
import { typeAttributes } from './crd-model.ts';
import { IMPORT_META } from './fixed-models.ts';
import { foldersOf } from './names.ts';

/** `up` brings the models of its tests itself. They are no resources, and gain fields with each release. */
export const TEST_GROUP = 'meta.dev.upbound.io';

/** Groups, or their ends, whose hyphens or single letters an import path has lost. */
const SPELLINGS = [
  'cert-manager.io',
  'external-secrets.io',
  'x-k8s.io',
  'cluster.x-k8s.io',
  'gcp-beta.upbound.io',
  'gcp-beta.m.upbound.io',
  'helm.crossplane.io',
  'platform.upbound.io',
];

/** A model that takes any attribute, and has no defaults. With no `apiVersion`, it is for a part of an object. */
export function openModel(name: string, apiVersion?: string, metadata = 'v1.ObjectMeta'): string {
  const own =
    apiVersion === undefined
      ? []
      : [...Object.values(typeAttributes(apiVersion, name)), `metadata?: ${metadata}`, 'spec?: any', 'status?: any'];
  return [IMPORT_META, `schema ${name}:`, ...[...own, '[...str]: any'].map((line) => `    ${line}`), ''].join('\n');
}

/**
 * The API group that most likely has its models in these folders. `known` are groups that are in use, of which it may be
 * a subgroup.
 */
export function likelyGroup(folders: readonly string[], known: readonly string[]): string {
  const [domain] = [...known, ...SPELLINGS]
    .map((group) => ({ group, path: foldersOf(group) }))
    .filter(({ path }) => path.length > 1 && path.every((folder, index) => folder === folders[index]))
    .toSorted((left, right) => right.path.length - left.path.length);
  const taken = domain?.path.length ?? 0;
  const group = [...folders.slice(taken).reverse(), ...(domain ? [domain.group] : [])].join('.');
  // The group of a namespaced managed resource has an `m` before the domain.
  return taken > 2 ? group : group.replace(/(?<=[^.])m(?=\.(upbound|crossplane)\.io$)/, '.m');
}

/** For a name in `io.k8s.api.FOLDER.VERSION`. Nothing if it is no kind, as `Container` is not. */
export function kubernetesApiVersion(folder: string, version: string, name: string): string | undefined {
  if (folder === 'core') return Object.hasOwn(kinds, name) ? version : undefined;
  const groupKind = Object.keys(kinds).find((known) => `${known}.`.startsWith(`${name}.${folder}.`));
  return groupKind && `${groupKind.slice(name.length + 1)}/${version}`;
}
