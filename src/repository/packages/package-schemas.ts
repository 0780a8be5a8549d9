import { nameMatcher } from '../../config/name-matcher.ts';
import type { Config } from '../../config/schema.ts';
import { parsePackage } from '../../engine/packages.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Bundle } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import type { Downloads } from '../downloads.ts';
import { type Anchors, folderOf, nearest } from '../nearest.ts';
import { type Dependency, dependenciesOf } from './dependencies.ts';
import { kindDefinedBy, PackageContents } from './package-contents.ts';

/** The packages that a cluster would have, for one case. */
export interface Installation {
  readonly packages: readonly PackageContents[];
  /** Those that cannot be had. */
  readonly missing: readonly string[];
  /** Whether `sources` puts a folder in the place of any. */
  readonly isMapped: boolean;
}

type Declarations = ReadonlyMap<string, readonly Dependency[]>;

/** Kubernetes' own kinds are in no package. */
const KUBERNETES_KIND = /^[^.]*\.?[^.]*$|\.k8s\.io$/;
const contents = new WeakMap<Bundle, PackageContents>();

/** The CRDs and XRDs in the Providers and Configurations that one revision names. None is asked for until needed. */
export class PackageSchemas {
  /** By the package's name. */
  readonly declarations: Declarations;
  readonly #config: Config;
  readonly #downloads: Downloads;
  readonly #installations = new Map<string, Installation>();
  #other: PackageSchemas | undefined;

  constructor(manifests: readonly Manifest[], config: Config, downloads: Downloads) {
    const named = manifests.flatMap(dependenciesOf).filter(({ kind }) => kind !== 'Function');
    this.declarations = groupBy(named, ({ reference }) => parsePackage(reference).name);
    this.#config = config;
    this.#downloads = downloads;
  }

  /**
   * If only one side of a check had a schema, each of its defaults would show as a change. So a package that either side
   * names is used on both, and one that cannot be had for either side is used on neither.
   */
  compareWith(other: PackageSchemas): void {
    this.#other = other;
    other.#other = this;
  }

  /** Takes the other side of a comparison from these. */
  compareLike(model: PackageSchemas): void {
    this.#other = model.#other;
  }

  /** The packages in which to look for a kind. Nothing for Kubernetes' own kinds, or if no package is named. */
  installationFor(groupKind: string, anchors: Anchors): Installation | undefined {
    const declared = this.declarations.size + (this.#other?.declarations.size ?? 0);
    return declared === 0 || KUBERNETES_KIND.test(groupKind) ? undefined : this.installation(anchors);
  }

  installation(anchors: Anchors): Installation {
    const key = anchors.map(folderOf).join('\n');
    const installation = this.#installations.get(key) ?? this.#install(anchors);
    if (!this.#downloads.isPending) this.#installations.set(key, installation);
    return installation;
  }

  definitionOf(groupKind: string, anchors: Anchors): Manifest | undefined {
    for (const installed of this.installationFor(groupKind, anchors)?.packages ?? []) {
      const definition = installed.definitionOf(groupKind);
      // An XRD's schema is not that of its claim.
      if (definition && kindDefinedBy(definition.object) === groupKind) return definition;
    }
    return undefined;
  }

  #install(anchors: Anchors): Installation {
    const sides = [this.declarations, this.#other?.declarations];
    const names = new Set(sides.flatMap((declarations) => [...(declarations?.keys() ?? [])]));
    // For each package, its version here and then the one on the other side.
    const queue = [...names]
      .sort()
      .map((name) => sides.flatMap((declarations) => nearest(declarations?.get(name), anchors)?.reference ?? []));
    const packages: PackageContents[] = [];
    const missing: string[] = [];
    for (const versions of queue) {
      if (versions.some((reference) => this.#isMapped(reference))) continue;
      const opened = versions.map((reference) => this.#open(reference));
      missing.push(...versions.filter((_, index) => opened[index] === undefined));
      const [own] = opened;
      if (own === undefined || opened.includes(undefined)) continue;
      packages.push(own);
      for (const reference of own.dependencies) {
        const { name } = parsePackage(reference);
        if (!names.has(name)) queue.push([reference]);
        names.add(name);
      }
    }
    return { packages, missing, isMapped: queue.flat().some((reference) => this.#isMapped(reference)) };
  }

  /**
   * A package that `sources` maps to a folder is not downloaded, since its CRDs are among the repository's manifests.
   */
  #isMapped(reference: string): boolean {
    return (this.#config.sources ?? []).some(({ source }) => nameMatcher(source)(reference));
  }

  #open(source: string): PackageContents | undefined {
    const download = this.#downloads.get({ kind: 'package', source });
    return 'files' in download
      ? remembered(contents, download.files, (files) => new PackageContents(source, files))
      : undefined;
  }
}
