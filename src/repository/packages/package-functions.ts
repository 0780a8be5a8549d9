import { parsePackage } from '../../engine/packages.ts';
import { type Json, listAt } from '../../manifests/json.ts';
import type { Bundle } from '../../support/bundle.ts';
import { remembered } from '../../support/remembered.ts';
import { impliedFunction } from '../code/function-index.ts';
import type { InstalledFunction, ShippedCode } from '../code/installed-function.ts';
import { installedName } from '../code/projects.ts';
import { type Downloads, SOURCE_VARIABLES } from '../downloads.ts';
import type { Anchors } from '../nearest.ts';
import type { Packages } from './packages.ts';

const shipped = new WeakMap<Bundle, ShippedCode | null>();

/** The Function that Crossplane installs under a name because a Configuration depends on it. */
export function functionOfPackages(
  name: string,
  anchors: Anchors,
  packages: Packages,
  downloads: Downloads,
): InstalledFunction | undefined {
  const dependency = packages
    .installation(anchors)
    .packages.flatMap(({ contents }) => contents.functions)
    .find(({ reference }) => installedName(reference) === name);
  if (dependency === undefined) return undefined;
  const reference = packages.locked(dependency.reference);
  const fn = impliedFunction(reference, dependency.manifest, dependency.path);
  const installed = { file: fn.file, fn, configMaps: [] };
  // A project publishes each of its functions as REPOSITORY_FOLDER.
  if (!/_[^/]+$/.test(parsePackage(reference).name)) return installed;
  const download = downloads.get({ kind: 'function-code', source: packages.rewrite(reference) });
  if ('reason' in download) return { ...installed, whyNoCode: download.reason };
  return { ...installed, shipped: remembered(shipped, download.files, codeIn) ?? undefined };
}

function codeIn(files: Bundle): ShippedCode | null {
  const config = JSON.parse(files.get('config') ?? '{}') as Json;
  const variables = listAt(config, 'config', 'Env').filter((entry) => typeof entry === 'string');
  const [builtin] = Object.entries(SOURCE_VARIABLES).find(([, entry]) => variables.includes(entry)) ?? [];
  if (builtin === undefined) return null;
  return { files, builtin };
}
