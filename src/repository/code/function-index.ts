import { parsePackage } from '../../engine/packages.ts';
import { declarationOf, type FunctionDeclaration } from '../../engine/pipeline/function-catalog.ts';
import type { Inventory } from '../../engine/roles.ts';
import { PROJECT_PINS } from '../../functions/kcl/older-releases.ts';
import { stringAt } from '../../manifests/json.ts';
import { kindOf, nameOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { FileReader } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { type Anchors, nearestCopy } from '../nearest.ts';
import { dependenciesOf, isProject } from '../packages/dependencies.ts';
import { mountedConfigMaps } from './config-map-mounts.ts';
import type { InstalledFunction } from './installed-function.ts';
import { EMBEDDED_SOURCE, embeddedFunction, installedName, isUpbound } from './projects.ts';

type ByName = ReadonlyMap<string, readonly Manifest[]>;

const byName = (manifests: readonly Manifest[]): ByName => groupBy(manifests, ({ object }) => nameOf(object));

/** Finds Functions: those that a project embeds, those with a manifest, and those installed as dependencies. */
export class FunctionIndex {
  readonly #files: FileReader;
  readonly #functions: ByName;
  readonly #dependencies: ByName;
  readonly #runtimeConfigs: ByName;
  readonly #configMaps: ByName;
  readonly #projects: readonly Manifest[];
  readonly #embedded = new Map<string, InstalledFunction[]>();

  constructor(byRole: Pick<Inventory['byRole'], 'function' | 'runtime-config' | 'required'>, files: FileReader) {
    this.#files = files;
    this.#functions = byName(byRole.function);
    this.#runtimeConfigs = byName(byRole['runtime-config']);
    this.#configMaps = byName(byRole.required.filter(({ object }) => kindOf(object) === 'ConfigMap'));
    this.#projects = byRole.required.filter(({ object }) => isProject(object));
    this.#dependencies = byName(
      byRole.required
        .flatMap(dependenciesOf)
        .filter(({ kind }) => kind === 'Function')
        .map(({ reference, manifest, path }) => impliedFunction(reference, manifest, path)),
    );
  }

  named(name: string, anchors: Anchors): InstalledFunction | undefined {
    const embedded = nearestCopy(
      remembered(this.#embedded, name, () => this.#findEmbedded(name)),
      anchors,
    );
    if (embedded) return embedded;
    const fn = nearestCopy(this.#functions.get(name) ?? this.#dependencies.get(name), anchors);
    if (fn === undefined) return undefined;
    const configName = stringAt(fn.object, 'spec', 'runtimeConfigRef', 'name') || 'default';
    const runtimeConfig = nearestCopy(this.#runtimeConfigs.get(configName), anchors);
    const configMaps = mountedConfigMaps(runtimeConfig?.object).flatMap(
      (mounted) => nearestCopy(this.#configMaps.get(mounted), anchors) ?? [],
    );
    return { file: fn.file, fn, runtimeConfig, configMaps };
  }

  /** The packages that both have, and of which this has a version that the earlier one lacks. */
  bumpedSince(earlier: FunctionIndex): string[] {
    const before = earlier.#references();
    const names = new Set(before.map((reference) => parsePackage(reference).name));
    return this.#references()
      .filter((reference) => !before.includes(reference))
      .map((reference) => parsePackage(reference).name)
      .filter((name) => names.has(name));
  }

  #references(): string[] {
    const all = [...this.#functions.values(), ...this.#dependencies.values()].flat();
    return all.map(({ object }) => stringAt(object, 'spec', 'package'));
  }

  #findEmbedded(name: string): InstalledFunction[] {
    return this.#projects.flatMap((project) => {
      const embedded = embeddedFunction(project, name, this.#files);
      if (embedded === undefined) return [];
      const fn = impliedFunction(embedded.package, project, ['spec', 'repository']);
      return [{ file: project.file, fn, configMaps: [], embedded }];
    });
  }
}

export function declare({ fn, runtimeConfig, embedded, shipped }: InstalledFunction): FunctionDeclaration {
  const declaration = declarationOf(fn.object, runtimeConfig?.object);
  const builtin = (embedded ?? shipped)?.builtin;
  if (builtin === undefined) return declaration;
  const env = { FUNCTION_KCL_DEFAULT_SOURCE: EMBEDDED_SOURCE, FUNCTION_GO_TEMPLATING_DEFAULT_SOURCE: EMBEDDED_SOURCE };
  // An image does not say which tool built it. The function-kcl of `up` refuses less, so it raises no false alarm.
  const pinned = embedded && !isUpbound(embedded.project) ? PROJECT_PINS.crossplane : PROJECT_PINS.up;
  return { ...declaration, builtin, env, ...(builtin === 'function-kcl' && { pinned }) };
}

/** The Function that Crossplane's package manager makes of a dependency. Its position is that of the dependency. */
export function impliedFunction(reference: string, { file, source }: Manifest, path: Path): Manifest {
  return {
    object: {
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name: installedName(reference) },
      spec: { package: reference },
    },
    file,
    ...(source && { source: { ...source, path: [...source.path, ...path] } }),
  };
}
