import { nameMatcher } from '../../config/name-matcher.ts';
import { isDefinition } from '../../engine/crossplane.ts';
import { endsWithSegments, parsePackage } from '../../engine/packages.ts';
import { jsonEqual, stringAt } from '../../manifests/json.ts';
import { groupKindOf, nameOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Bundle } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import type { Repository } from '../code/repository.ts';
import { type Anchors, folderOf, nearest } from '../nearest.ts';
import { type Dependency, dependenciesOf, isInstallation, isProject } from './dependencies.ts';
import { type ImageRewrite, imageRewriteOf } from './image-rewrites.ts';
import { Installation, type Resolution, type ResolvedPackage } from './installation.ts';
import { type Lock, lockOf } from './locks.ts';
import { kindDefinedBy, PackageContents } from './package-contents.ts';
import { oldestLeftBehind } from './versions.ts';

/** Kubernetes' own kinds are in no package. */
export const KUBERNETES_KIND = /^[^.]*\.?[^.]*$|\.k8s\.io$/;
const opened = new WeakMap<Bundle, PackageContents>();

/** The Providers and Configurations that one revision names, and those that they bring. None is asked for until needed. */
export class Packages {
  /** By the package's name. */
  readonly declarations: ReadonlyMap<string, readonly Dependency[]>;
  readonly rewrite: ImageRewrite;
  readonly #manifests: readonly Manifest[];
  readonly #repository: Repository;
  readonly #resolutions = new Map<string, Resolution>();
  readonly #installations = new Map<string, Installation>();
  /** The Configurations that it names, its own releases aside. */
  readonly #configurations: readonly Dependency[];
  #lock: Lock | undefined;
  #other: Packages | undefined;
  #isBase = false;

  constructor(manifests: readonly Manifest[], repository: Repository) {
    const named = manifests.flatMap(dependenciesOf).filter(({ kind }) => kind !== 'Function');
    this.declarations = groupBy(named, ({ reference }) => parsePackage(reference).name);
    this.rewrite = imageRewriteOf(manifests);
    this.#manifests = manifests;
    this.#repository = repository;
    this.#configurations = named.filter((found) => found.kind === 'Configuration' && !this.#isOwn(found));
  }

  compareWith(base: Packages): void {
    this.#other = base;
    base.#other = this;
    base.#isBase = true;
  }

  /** Takes the other side of a comparison from these. */
  compareLike(model: Packages): void {
    this.#other = model.#other;
    this.#isBase = model.#isBase;
  }

  /** Whether either side depends on a Configuration. */
  get hasConfigurations(): boolean {
    return this.#configurations.length > 0 || (this.#other !== undefined && this.#other.#configurations.length > 0);
  }

  /** Whether the sides name different Configurations, or versions of them. It downloads nothing. */
  get changesConfigurations(): boolean {
    const referencesOf = (side: Packages): string[] =>
      [...new Set(side.#configurations.map(({ reference }) => side.locked(reference)))].sort();
    return this.#other !== undefined && !jsonEqual(referencesOf(this), referencesOf(this.#other));
  }

  locked(reference: string): string {
    this.#lock ??= lockOf(this.#manifests, this.#repository.files);
    return this.#lock(reference);
  }

  /** The packages in which to look for a kind. Nothing for Kubernetes' own kinds, or if no package is named. */
  installationFor(groupKind: string, anchors: Anchors): Installation | undefined {
    const declared = this.declarations.size + (this.#other?.declarations.size ?? 0);
    return declared === 0 || KUBERNETES_KIND.test(groupKind) ? undefined : this.installation(anchors);
  }

  installation(anchors: Anchors): Installation {
    const install = (): Installation =>
      new Installation(this.resolution(anchors), this.#other?.resolution(anchors) ?? new Map());
    return this.#kept(this.#installations, anchors, install);
  }

  /** Of this side alone. */
  resolution(anchors: Anchors): Resolution {
    return this.#kept(this.#resolutions, anchors, () => this.#resolve(anchors));
  }

  definitionOf(groupKind: string, anchors: Anchors): Manifest | undefined {
    return this.installationFor(groupKind, anchors)?.definitionOf(groupKind);
  }

  /** The XRD that a Configuration has for a kind of XR or claim. */
  xrdOf(groupKind: string, anchors: Anchors): Manifest | undefined {
    const suppliers = (this.hasConfigurations ? this.installationFor(groupKind, anchors) : undefined)?.suppliersOf(
      groupKind,
    );
    return suppliers
      ?.map(({ contents }) => contents.definitionOf(groupKind))
      .find((found) => found && isDefinition(found.object));
  }

  /** The kind itself, unless a Configuration defines it as a claim. */
  xrKindOf(groupKind: string, anchors: Anchors): string {
    return kindDefinedBy(this.xrdOf(groupKind, anchors)?.object ?? {}) ?? groupKind;
  }

  compositionsOf(groupKind: string, anchors: Anchors): Manifest[] {
    return (
      (this.hasConfigurations ? this.installationFor(groupKind, anchors) : undefined)?.compositionsOf(groupKind) ?? []
    );
  }

  #kept<Value>(values: Map<string, Value>, anchors: Anchors, make: () => Value): Value {
    const key = anchors.map(folderOf).join('\n');
    const value = values.get(key) ?? make();
    if (!this.#repository.downloads.isPending) values.set(key, value);
    return value;
  }

  /** Crossplane installs a package once, for the first that needs it, so what the repository names comes first. */
  #resolve(anchors: Anchors): Resolution {
    const resolved = new Map<string, ResolvedPackage>();
    const declared = [...this.declarations.keys()]
      .sort()
      .flatMap((name) => nearest(this.declarations.get(name), anchors) ?? []);
    // What an old release of the repository needed says least of what it needs now, so that comes last.
    for (const isOwn of [false, true]) {
      const queue = declared
        .filter((declaration) => this.#isOwn(declaration) === isOwn)
        .map((declaration) => ({ wanted: declaration, declaration }));
      for (const { wanted, declaration } of queue) {
        const { name } = parsePackage(wanted.reference);
        if (resolved.has(name)) continue;
        const found = { name, kind: wanted.kind, declaration, isOwn, ...this.#open(wanted.reference) };
        resolved.set(name, found);
        queue.push(...(found.contents?.dependencies ?? []).map((next) => ({ wanted: next, declaration })));
      }
    }
    return resolved;
  }

  #open(written: string): Pick<ResolvedPackage, 'reference' | 'source' | 'isOldest' | 'isMapped' | 'contents'> {
    const { config, downloads } = this.#repository;
    const locked = this.locked(written);
    const reference = this.#beforeMove(locked);
    const source = this.rewrite(reference);
    const isMapped = (config.sources ?? []).some((entry) => [written, source].some(nameMatcher(entry.source)));
    const download = isMapped ? undefined : downloads.get({ kind: 'package', source });
    const read = (files: Bundle): PackageContents => new PackageContents(parsePackage(source).name, files);
    const contents = download && 'files' in download ? remembered(opened, download.files, read) : undefined;
    return { reference, source, isOldest: reference !== locked, isMapped, contents };
  }

  #beforeMove(reference: string): string {
    if (!this.#isBase || this.#other === undefined) return reference;
    const { name } = parsePackage(reference);
    const replacements = this.#other.#configurations
      .map((found) => found.reference)
      .filter((other) => parsePackage(other).name === name);
    return oldestLeftBehind(reference, replacements) ?? reference;
  }

  #isOwn({ kind, reference, manifest }: Dependency): boolean {
    if (kind !== 'Configuration' || !isInstallation(manifest)) return false;
    const { name } = parsePackage(reference);
    return this.#manifests.some(({ object }) =>
      isProject(object)
        ? stringAt(object, 'spec', 'repository') === name
        : groupKindOf(object) === 'Configuration.meta.pkg.crossplane.io' && endsWithSegments(name, nameOf(object)),
    );
  }
}
