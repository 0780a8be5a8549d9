import type * as Toml from 'smol-toml';
import { lazyLibrary } from '../../languages/lazy.ts';
import { type Json, type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { messageOf } from '../../support/errors.ts';
import { Fatal } from '../fatal.ts';

const toml = lazyLibrary<typeof Toml>('smol-toml');

/** What a run needs from `kcl.mod`. */
export interface ModuleFile {
  readonly name: string;
  /** The files of the main package, if it names them. */
  readonly entries: readonly string[];
  readonly dependencies: JsonObject;
}

/** A dependency is either a folder, as seen from its module, or a remote source as function-kcl spells one. */
export type Dependency = { readonly path: string } | { readonly source: string; readonly package?: string };

/** Where a dependency that gives only a version comes from. */
export interface DefaultRegistry {
  readonly host: string;
  readonly owner: string;
}

/** Throws a `Fatal`. */
export function readModuleFile(text: string | undefined, what: string): ModuleFile {
  const content = readToml(text, what);
  return {
    name: stringAt(content, 'package', 'name'),
    entries: listAt(content, 'profile', 'entries')
      .filter((entry) => typeof entry === 'string')
      .map((entry) => entry.replace('${KCL_MOD}', '.')),
    dependencies: objectAt(content, 'dependencies') ?? {},
  };
}

function readToml(text: string | undefined, what: string): Json {
  if (text === undefined) return null;
  const { parse } = toml();
  try {
    return parse(text) as Json;
  } catch (error) {
    throw new Fatal(`cannot load ${what}: ${messageOf(error).split('\n')[0]}`, { path: ['spec'] });
  }
}

/** An entry of `kcl.mod`. Its entry in `kcl.mod.lock` settles what it leaves open. */
export function declaredDependency(
  name: string,
  entry: Json,
  locked: Json | undefined,
  registry: DefaultRegistry,
): Dependency {
  const field = (key: string): string => stringAt(entry, key);
  if (field('path') !== '') return { path: field('path') };
  const inside = field('package') === '' ? {} : { package: field('package') };
  if (field('git') !== '') {
    const pin =
      stringAt(locked, 'url') === field('git') && stringAt(locked, 'branch') === field('branch')
        ? stringAt(locked, 'commit')
        : '';
    return { source: gitSource(field('git'), field('commit') || field('tag') || pin || field('branch')), ...inside };
  }
  const version = typeof entry === 'string' ? entry : field('tag') || field('version');
  const address = field('oci') || `oci://${registry.host}/${registry.owner}/${name}`;
  return { source: ociSource(address, version || stringAt(locked, 'oci_tag')), ...inside };
}

/** An entry of `kcl.mod.lock`, which lists indirect dependencies too. It gives no place for a local one. */
export function lockedDependency(entry: Json | undefined): Dependency | undefined {
  const field = (key: string): string => stringAt(entry, key);
  if (field('url') !== '')
    return { source: gitSource(field('url'), field('commit') || field('git_tag') || field('branch')) };
  return field('reg') === ''
    ? undefined
    : { source: ociSource(`oci://${field('reg')}/${field('repo')}`, field('oci_tag')) };
}

const gitSource = (url: string, ref: string): string => `git::${url}${ref && `?ref=${ref}`}`;
const ociSource = (address: string, tag: string): string => `${address}${tag && `:${tag}`}`;
