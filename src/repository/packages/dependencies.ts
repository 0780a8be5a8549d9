import { type Json, type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupKindOf, groupOf, kindOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Path } from '../../support/location.ts';

/** A package that a manifest installs or depends on. */
export interface Dependency {
  /** `Provider`, `Configuration` or `Function`. */
  readonly kind: string;
  /** Its name, with a tag, a digest or a range of versions. */
  readonly reference: string;
  readonly file: string;
  readonly manifest: Manifest;
  readonly path: Path;
}

const INSTALLED = new Set(['Provider.pkg.crossplane.io', 'Configuration.pkg.crossplane.io']);
const PROJECTS = new Set(['Project.dev.crossplane.io', 'Project.meta.dev.upbound.io']);
/** The older way to write a dependency names its kind by the key. */
const KINDS_BY_KEY = Object.entries({ provider: 'Provider', configuration: 'Configuration', function: 'Function' });

export function isProject(object: JsonObject): boolean {
  return kindOf(object) === 'Project' && PROJECTS.has(groupKindOf(object));
}

/** Whether a manifest installs a package in a cluster, rather than describing one. */
export const isInstallation = ({ object }: Manifest): boolean => INSTALLED.has(groupKindOf(object));

export function dependenciesOf(manifest: Manifest): Dependency[] {
  const { object, file } = manifest;
  if (!/crossplane\.io\/|upbound\.io\//.test(apiVersionOf(object))) return [];
  if (isInstallation(manifest)) {
    const reference = stringAt(object, 'spec', 'package');
    return reference === '' ? [] : [{ kind: kindOf(object), reference, file, manifest, path: ['spec', 'package'] }];
  }
  if (!isProject(object) && groupOf(apiVersionOf(object)) !== 'meta.pkg.crossplane.io') return [];
  return ['dependsOn', 'dependencies'].flatMap((field) =>
    listAt(object, 'spec', field).flatMap((entry, index) => {
      const named = packageIn(objectAt(entry, 'xpkg') ?? entry);
      return named ? [{ ...named, file, manifest, path: ['spec', field, index] }] : [];
    }),
  );
}

function packageIn(entry: Json): Pick<Dependency, 'kind' | 'reference'> | undefined {
  const [key, kind] = KINDS_BY_KEY.find(([name]) => stringAt(entry, name)) ?? ['package', stringAt(entry, 'kind')];
  const [name, version] = [stringAt(entry, key), stringAt(entry, 'version')];
  if (name === '') return undefined;
  return { kind, reference: version === '' ? name : `${name}${version.startsWith('sha256:') ? '@' : ':'}${version}` };
}
