import type { Config } from '../config/schema.ts';
import { type Composition, composedTypeOf, readComposition } from '../engine/composition.ts';
import { type Definition, readDefinition } from '../engine/definition.ts';
import { type GivenXr, readGivenXr } from '../engine/given-xr.ts';
import { ObjectIndex } from '../engine/reconcile/object-store.ts';
import { definedKinds, isSavedStandIn, type Role } from '../engine/roles.ts';
import { type HasXrd, selectCompositions } from '../engine/select-composition.ts';
import { reconciledVersionOf } from '../engine/xr-versions.ts';
import type { ResourceSelector } from '../functions/protocol.ts';
import { isWithin } from '../functions/sources.ts';
import { listAt, stringAt } from '../manifests/json.ts';
import { groupKindOf, identityOf, nameOf, versionOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import type { Bundle, FileReader } from '../support/bundle.ts';
import { groupBy } from '../support/group-by.ts';
import { remembered } from '../support/remembered.ts';
import { FunctionIndex } from './code/function-index.ts';
import type { Repository } from './code/repository.ts';
import type { Documents } from './documents/documents.ts';
import type { Provision } from './models/model.ts';
import type { ModelRequest } from './models/model-reads.ts';
import { ProjectModels } from './models/project-models.ts';
import { type Anchors, folderOf, nearestCopy, oneForEachIdentity } from './nearest.ts';
import { isProject } from './packages/dependencies.ts';
import { kindDefinedBy } from './packages/package-contents.ts';
import { Packages } from './packages/packages.ts';
import { SharedFiles } from './recording-reader.ts';

const ENVIRONMENT_CONFIG = 'EnvironmentConfig.apiextensions.crossplane.io';

/** A cluster that accepts an EnvironmentConfig as v1alpha1 gives it to functions as v1beta1 too. */
function asServed(manifest: Manifest): Manifest[] {
  const { object } = manifest;
  const isOld =
    object.apiVersion === 'apiextensions.crossplane.io/v1alpha1' && groupKindOf(object) === ENVIRONMENT_CONFIG;
  return isOld
    ? [manifest, { ...manifest, object: { ...object, apiVersion: 'apiextensions.crossplane.io/v1beta1' } }]
    : [manifest];
}

// A file that both revisions share is parsed once, so what is compiled from it is shared too.
const definitions = new WeakMap<Manifest, Definition>();
const compositions = new WeakMap<Manifest, Composition>();

export function definitionOf(xrd: Manifest): Definition {
  return remembered(definitions, xrd, readDefinition);
}

/** As it is written, with no code pasted in. Throws an `InputError`. */
export function compositionOf(manifest: Manifest): Composition {
  return remembered(compositions, manifest, readComposition);
}

interface DefinedKind {
  readonly file: string;
  readonly xrd: Manifest;
}

/**
 * The files and documents of a repository at one moment, indexed. Where names repeat, each look-up takes the document
 * nearest its anchors.
 */
export class Revision<Files extends FileReader = Bundle> {
  readonly repository: Repository<Files>;
  readonly bundle: Files;
  readonly config: Config;
  readonly documents: Documents;
  readonly sharedFiles: SharedFiles;
  /** Everything that a function can ask for. */
  readonly resources: ObjectIndex<Manifest>;
  /** The kinds whose XRs need a Composition: its own and, for the head, those of the base. */
  readonly composedKinds: ReadonlySet<string>;
  readonly functions: FunctionIndex;
  readonly packages: Packages;
  readonly #models = new Map<Manifest, ProjectModels>();
  readonly #savedStandIns: ReadonlyMap<string, Manifest[]>;
  readonly #base: Revision | undefined;
  readonly #xrds: ReadonlyMap<string, DefinedKind[]>;
  readonly #crds: ReadonlyMap<string | undefined, Manifest[]>;
  readonly #compositions: ReadonlyMap<string, Manifest[]>;

  /** The head of a check is given its `base`. */
  constructor(repository: Repository<Files>, documents: Documents, base?: Revision) {
    const { files: bundle, config } = repository;
    const { byRole } = documents;
    this.repository = repository;
    this.sharedFiles = new SharedFiles(bundle);
    this.bundle = bundle;
    this.config = config;
    this.documents = documents;
    this.resources = new ObjectIndex(
      [byRole.required.flatMap(asServed), byRole.xr, byRole.crd, byRole.xrd, byRole.composition].flat(),
      ({ object }) => object,
    );
    this.composedKinds = new Set([...documents.composedKinds, ...(base?.composedKinds ?? [])]);
    this.#xrds = groupBy(
      byRole.xrd.flatMap((xrd) => definedKinds(xrd.object).map((kind) => ({ kind, file: xrd.file, xrd }))),
      ({ kind }) => kind,
    );
    this.#crds = groupBy(byRole.crd, ({ object }) => kindDefinedBy(object));
    this.#compositions = groupBy(byRole.composition, ({ object }) => composedTypeOf(object).kind);
    this.#savedStandIns = groupBy(
      byRole.ignored.filter(({ object }) => isSavedStandIn(object)),
      ({ file }) => file,
    );
    this.#base = base;
    this.functions = new FunctionIndex(byRole, bundle);
    this.packages = new Packages(byRole.required, repository);
  }

  /** The kinds that are composed here, and those of XRs and claims that an XRD defines. */
  get xrKinds(): string[] {
    return [...this.composedKinds, ...this.#xrds.keys()];
  }

  /** What a selector finds for one XR: real objects, or else the stand-ins that were saved with that very example. */
  resourcesFor(xr: Manifest, selector: ResourceSelector): readonly Manifest[] {
    const real = this.resources.matching(selector);
    const saved = real.length === 0 ? this.#savedStandIns.get(xr.file) : undefined;
    return saved && this.documents.byRole.xr.includes(xr)
      ? new ObjectIndex(saved, ({ object }) => object).matching(selector)
      : real;
  }

  /** The same revision, had it no other copy of this document. */
  withOnly(kept: Manifest): Revision<Files> {
    const identity = identityOf(kept.object);
    const byRole = { ...this.documents.byRole };
    for (const role of Object.keys(byRole) as Role[])
      byRole[role] = byRole[role].filter((other) => other === kept || identityOf(other.object) !== identity);
    const narrowed = new Revision(this.repository, { ...this.documents, byRole }, this.#base);
    narrowed.packages.compareLike(this.packages);
    return narrowed;
  }

  xrdOf(groupKind: string, anchors: Anchors): Manifest | undefined {
    const candidates = this.#xrds.get(groupKind) ?? [];
    return nearestCopy(candidates.length > 1 ? this.#fitting(candidates, groupKind, anchors) : candidates, anchors)
      ?.xrd;
  }

  /**
   * Separate examples often define one kind in different ways. So an XRD is left out if it lies elsewhere and lacks the
   * version that the Composition beside the XR composes.
   */
  #fitting(candidates: readonly DefinedKind[], groupKind: string, [anchor = '']: Anchors): DefinedKind[] {
    const folder = folderOf(anchor);
    const own = this.#compositions
      .get(groupKind.slice(0, groupKind.indexOf('.')))
      ?.find(({ file }) => folderOf(file) === folder);
    const version = own && versionOf(composedTypeOf(own.object).apiVersion);
    return candidates.filter(
      ({ file, xrd }) =>
        version === undefined ||
        isWithin(folderOf(file), folder) ||
        listAt(xrd.object, 'spec', 'versions').some((entry) => stringAt(entry, 'name') === version),
    );
  }

  /** The repository's CRD, or else the CRD or XRD in one of its packages. */
  crdOf(groupKind: string, anchors: Anchors): Manifest | undefined {
    return nearestCopy(this.#crds.get(groupKind), anchors) ?? this.packages.definitionOf(groupKind, anchors);
  }

  hasCrdOf(groupKind: string): boolean {
    return this.#crds.has(groupKind);
  }

  provideModels({ project: file, ...request }: ModelRequest): Provision {
    const project = this.documents.byRole.required.find((found) => found.file === file && isProject(found.object));
    if (project === undefined) return { reason: `there is no project in ${file}` };
    return remembered(this.#models, project, () => new ProjectModels(project, this)).provide(request);
  }

  readonly hasXrd: HasXrd = (groupKind) => this.xrdOf(groupKind, []) !== undefined;

  /** The `packaged` XRD stands in where the repository has none. */
  givenXrOf(xr: Manifest, anchors: Anchors, packaged?: Manifest): GivenXr {
    const xrd = this.xrdOf(groupKindOf(xr.object), anchors) ?? packaged;
    return readGivenXr(xr, xrd && definitionOf(xrd), this.composedKinds);
  }

  compositionNamed(name: string, kind: string, anchors: Anchors): Manifest | undefined {
    const namesakes = this.#compositions.get(kind)?.filter(({ object }) => nameOf(object) === name);
    return nearestCopy(namesakes, anchors);
  }

  /** Throws an `InputError` that lists the near misses when there is none. */
  compositionsFor(given: GivenXr, anchors: Anchors): Manifest[] {
    const candidates = this.#compositions.get(stringAt(given.composite, 'kind')) ?? this.documents.byRole.composition;
    return oneForEachIdentity(fitting(given, candidates, this.hasXrd), anchors);
  }

  /** The same for a nested XR that packages have Compositions for too. The repository's are preferred. */
  compositionsWithPackages(given: GivenXr, anchors: Anchors): Manifest[] {
    const packaged = this.packages.compositionsOf(groupKindOf(given.composite), anchors);
    const own = this.#compositions.get(stringAt(given.composite, 'kind')) ?? [];
    const all = fitting(given, [...own, ...packaged], this.hasXrd);
    const preferred = all.filter((found) => own.includes(found));
    return preferred.length > 0 ? oneForEachIdentity(preferred, anchors) : all;
  }
}

function fitting(given: GivenXr, candidates: readonly Manifest[], hasXrd: HasXrd): Manifest[] {
  const composite = { ...given.composite, apiVersion: reconciledVersionOf(given.composite, given.definition) };
  return selectCompositions({ ...given, composite }, candidates, hasXrd);
}
