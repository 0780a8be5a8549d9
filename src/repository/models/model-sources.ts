import { parsePackage } from '../../engine/packages.ts';
import { isManifestFile } from '../../engine/roles.ts';
import { isWithin } from '../../functions/sources.ts';
import { listAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { FileReader } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import { apisFolderOf, modelFoldersOf } from '../code/projects.ts';
import type { Repository } from '../code/repository.ts';
import { type Documents, manifestsIn, parseFiles } from '../documents/documents.ts';
import { nearestCopy } from '../nearest.ts';
import { dependenciesOf } from '../packages/dependencies.ts';
import type { Installation, OpenedPackage } from '../packages/installation.ts';
import { inLockFile, isLockedApis } from '../packages/locks.ts';
import { kindDefinedBy, kindsDefinedBy } from '../packages/package-contents.ts';
import type { Packages } from '../packages/packages.ts';

/** What the models of a revision's projects are made from. */
export interface ModelInputs {
  readonly repository: Repository;
  readonly documents: Documents;
  readonly packages: Packages;
}

/** A kind, and a way to its XRD or CRD that parses nothing until it is used. */
export interface KindSource {
  readonly group: string;
  readonly kind: string;
  readonly definition: () => Manifest | undefined;
}

/** Where one project finds the definitions of its kinds, or models that its tools have already made. */
export class ModelSources {
  readonly #project: Manifest;
  readonly #inputs: ModelInputs;
  readonly #ownGroups: ReadonlySet<string>;
  #isCurrent: boolean | undefined;
  /** Those of the repository's XRDs and CRDs. */
  readonly local: readonly KindSource[];

  constructor(project: Manifest, inputs: ModelInputs) {
    this.#project = project;
    this.#inputs = inputs;
    const { xrd, crd } = inputs.documents.byRole;
    const apis = apisFolderOf(project);
    const all = [...xrd, ...crd];
    const definitions = [...all, ...definitionsUnder(apis, inputs.repository.files, all)];
    const isOwn = ({ file }: Manifest): boolean => isWithin(apis, file);
    this.#ownGroups = new Set(definitions.filter(isOwn).map(({ object }) => stringAt(object, 'spec', 'group')));
    const defined = definitions.flatMap((manifest) =>
      kindsDefinedBy(manifest.object).map((groupKind) => ({ groupKind, manifest })),
    );
    this.local = [...groupBy(defined, ({ groupKind }) => groupKind)].map(([groupKind, found]) => {
      const copies = found.map(({ manifest }) => manifest);
      return sourceOf(groupKind, () => copies.find(isOwn) ?? nearestCopy(copies, [project.file]));
    });
  }

  /** The kinds of the project's dependencies, which this downloads. */
  packaged(): KindSource[] {
    return this.#installation()
      .packages.filter((found) => !this.#isDropped(found))
      .flatMap(kindsOf);
  }

  /** Whether a group comes only from a dependency that this side lacks, so that its build has no models of it. */
  lacksDependencyFor(isWanted: (group: string) => boolean): boolean {
    const dropped = this.#installation().packages.filter((found) => this.#isDropped(found));
    return dropped.flatMap(kindsOf).some(({ group }) => isWanted(group));
  }

  /** Only the other side of the check names it, and nothing that cannot be read here might stand in for it. */
  #isDropped({ name }: OpenedPackage): boolean {
    const { missing, isMapped } = this.#installation();
    if (missing.length > 0 || isMapped || this.#hasCrdDependencies()) return false;
    return !this.#inputs.packages.resolution([this.#project.file]).has(name);
  }

  #hasCrdDependencies(): boolean {
    const spec = this.#project.object.spec;
    const others = [...listAt(spec, 'apiDependencies'), ...listAt(spec, 'dependencies')];
    return others.some((entry) => stringAt(entry, 'type') === 'crd');
  }

  /** The project's own kinds, unless the lock file shows that models were last made from its APIs as they are. */
  outdatedLocal(): readonly KindSource[] {
    const { files } = this.#inputs.repository;
    this.#isCurrent ??= isLockedApis(this.#project, files);
    return this.#isCurrent ? [] : this.local.filter(({ group }) => this.#ownGroups.has(group));
  }

  /** The kinds of the dependencies that the lock file has only at other versions. It downloads nothing if there is none. */
  outdatedPackaged(): KindSource[] {
    const { packages, repository } = this.#inputs;
    const locked = groupBy(inLockFile(this.#project, repository.files), (reference) => parsePackage(reference).name);
    const moved = dependenciesOf(this.#project)
      .map(({ reference }) => packages.locked(reference))
      .filter((reference) => locked.get(parsePackage(reference).name)?.includes(reference) === false)
      .map((reference) => parsePackage(reference).name);
    return moved.length === 0
      ? []
      : this.#installation()
          .packages.filter(({ name }) => moved.includes(name))
          .flatMap(kindsOf);
  }

  /** Whether the tools would find no other kind in a group than those that are known here. */
  isComplete(group: string): boolean {
    const { missing, isMapped } = this.#installation();
    if (missing.length > 0 || isMapped) return false;
    if (this.packaged().some((source) => source.group === group)) return true;
    return this.#ownGroups.has(group) && !this.#hasCrdDependencies();
  }

  /** The groups that are defined, or that some manifest is written in. */
  groupsInUse(): string[] {
    const written = Object.values(this.#inputs.documents.byRole).flat();
    const groups = [
      ...[...this.local, ...this.packaged()].map(({ group }) => group),
      ...written.map(({ object }) => groupOf(apiVersionOf(object))),
    ];
    return [...new Set(groups)].sort();
  }

  /** The files of a package among the models that a build has left, in git or else in the working tree. */
  built(location: string): Map<string, string> {
    const { files, downloads } = this.#inputs.repository;
    for (const folder of modelFoldersOf(this.#project)) {
      const committed = packageAt(files, `${folder}/`, location);
      if (committed.size > 0) return committed;
      const download = downloads.get({ kind: 'generated', source: folder });
      const ignored = 'files' in download ? packageAt(download.files, '', location) : undefined;
      if (ignored?.size) return ignored;
    }
    return new Map();
  }

  #installation(): Installation {
    return this.#inputs.packages.installation([this.#project.file]);
  }
}

function kindsOf({ contents }: OpenedPackage): KindSource[] {
  return contents.likelyKinds().map((groupKind) => sourceOf(groupKind, () => contents.definitionOf(groupKind)));
}

function sourceOf(groupKind: string, definition: KindSource['definition']): KindSource {
  const [kind = '', ...group] = groupKind.split('.');
  return { kind, group: group.join('.'), definition };
}

/** A build reads all of a project's XRDs, while a render is given one at most, and `paths` can leave some out of a check. */
function definitionsUnder(folder: string, files: FileReader, known: readonly Manifest[]): Manifest[] {
  const read = new Set(known.map(({ file }) => file));
  const texts = [...files.keys(folder)]
    .filter((file) => isWithin(folder, file) && isManifestFile(file) && !read.has(file))
    .map((file) => [file, files.get(file) ?? ''] as const)
    .filter(([, text]) => text.includes('ResourceDefinition'));
  return manifestsIn(parseFiles(new Map(texts), () => true)).filter(({ object }) => kindDefinedBy(object));
}

function packageAt(files: FileReader, root: string, location: string): Map<string, string> {
  const wanted = root + location;
  const isPart = (file: string): boolean => file === `${wanted}.k` || file.replace(/\/[^/]*\.k$/, '') === wanted;
  return new Map(
    [...files.keys(wanted.replace(/\/?[^/]*$/, ''))]
      .filter(isPart)
      .sort()
      .map((file) => [file.slice(root.length), files.get(file) ?? '']),
  );
}
