import { composedTypeOf } from '../../../engine/composition.ts';
import { isComposition, isDefinition } from '../../../engine/crossplane.ts';
import { definedKinds } from '../../../engine/roles.ts';
import { isWithin } from '../../../functions/sources.ts';
import { canonicalJson, type JsonObject, jsonEqual } from '../../../manifests/json.ts';
import { identityOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { folderOf, isBeside, nearestCopy } from '../../../repository/nearest.ts';
import type { Revision } from '../../../repository/revision.ts';
import { anchorsOf } from '../../../repository/xr-inputs.ts';
import { groupBy } from '../../../support/group-by.ts';
import { remembered } from '../../../support/remembered.ts';
import { choiceOf } from '../../cases.ts';
import type { CasePair } from '../../pairing.ts';

/** A copy of a document that a case used, which the change adds or edits. */
export interface Rival {
  readonly used: Manifest;
  readonly copy: Manifest;
  /** The base's case used this copy's earlier version, so there is no doubt that it reaches the XR. */
  readonly isSuccessor: boolean;
  /** Each side as it would be with this copy alone. The base is as it is, unless it has the copy in the same file. */
  readonly head: Revision;
  readonly base: Revision;
}

type Copies = ReadonlyMap<string, readonly Manifest[]>;

/**
 * A repository can hold several documents of one name, and a case takes the nearest. But a cluster holds one object of
 * that name, and any of them may be the one that is applied. So a case is also run with each copy that the change
 * adds or edits, unless that copy plainly belongs to a separate example.
 */
export class RivalCopies {
  readonly #base: Revision;
  readonly #head: Revision;
  readonly #pairs: readonly CasePair[];
  readonly #before: Copies;
  readonly #after: Copies;
  /** Those with both an XR and a Composition. */
  readonly #exampleFolders: ReadonlySet<string>;
  readonly #changed = new Map<string, Manifest[]>();
  readonly #beforeByFile = new Map<string, Map<string, Manifest>>();
  readonly #inUse = new Map<string, Set<Manifest | undefined>>();
  readonly #narrowed = new Map<Revision, Map<Manifest, Revision>>();

  constructor(base: Revision, head: Revision, pairs: readonly CasePair[]) {
    this.#base = base;
    this.#head = head;
    this.#pairs = pairs;
    this.#before = copiesIn(base);
    this.#after = copiesIn(head);
    const foldersOf = (manifests: readonly Manifest[]): Set<string> =>
      new Set(manifests.map(({ file }) => folderOf(file)));
    const { xr, composition } = head.documents.byRole;
    const xrFolders = foldersOf(xr);
    this.#exampleFolders = new Set([...foldersOf(composition)].filter((folder) => xrFolders.has(folder)));
  }

  /** `read` is what the case has read of the head, and `readBefore` of the base. Equal copies count once. */
  of(pair: CasePair, read: readonly Manifest[], readBefore: readonly Manifest[]): Rival[] {
    return read.flatMap(({ object, source }) => {
      const identity = identityOf(object);
      const copies = this.#after.get(identity) ?? [];
      // By `source`, because an EnvironmentConfig may have been read in another version than it is written in.
      const used = copies.length > 1 ? copies.find((copy) => copy.source === source) : undefined;
      if (used === undefined || used === pair.either.xr) return [];
      const had = readBefore.find((earlier) => identityOf(earlier.object) === identity);
      const rivals = this.#changedCopiesOf(identity).filter(
        (copy) =>
          !jsonEqual(copy.object, used.object) &&
          (had?.file === copy.file || purposeOf(copy.object) === purposeOf(used.object)) &&
          !this.#isSeparateExample(copy, used, had, pair),
      );
      const distinct = new Map(rivals.map((copy) => [canonicalJson(copy.object), copy]));
      return [...distinct.values()].map((copy) => {
        const former = this.#formerOf(copy);
        const base = former ? this.#withOnly(this.#base, former) : this.#base;
        return { used, copy, isSuccessor: had?.file === copy.file, head: this.#withOnly(this.#head, copy), base };
      });
    });
  }

  /** Whether some of these documents have several copies, of which the change adds or edits one. */
  hasChangedCopyOf(read: readonly Manifest[]): boolean {
    return read.some(({ object }) => {
      const identity = identityOf(object);
      return (this.#after.get(identity)?.length ?? 0) > 1 && this.#changedCopiesOf(identity).length > 0;
    });
  }

  #changedCopiesOf(identity: string): Manifest[] {
    return remembered(this.#changed, identity, () => this.#changedCopies(identity));
  }

  /** Those that are neither as they were, nor merely moved. */
  #changedCopies(identity: string): Manifest[] {
    const [before = [], after = []] = [this.#before.get(identity), this.#after.get(identity)];
    const isIn = (copies: readonly Manifest[], { file, object }: Manifest): boolean =>
      copies.some((copy) => copy.file === file && jsonEqual(copy.object, object));
    const moved = before.filter(({ file }) => !after.some((copy) => copy.file === file));
    return after.filter((copy) => !isIn(before, copy) && !moved.some(({ object }) => jsonEqual(object, copy.object)));
  }

  #formerOf({ file, object }: Manifest): Manifest | undefined {
    const byFile = remembered(
      this.#beforeByFile,
      identityOf(object),
      (identity) => new Map(this.#before.get(identity)?.map((copy) => [copy.file, copy])),
    );
    return byFile.get(file);
  }

  /** Whether the copy is there for other XRs, while this case keeps the one that it had. */
  #isSeparateExample(copy: Manifest, used: Manifest, had: Manifest | undefined, { base, either }: CasePair): boolean {
    const identity = identityOf(used.object);
    const inUse = remembered(this.#inUse, identity, () => this.#copiesInUse(identity));
    const isInOtherExample = this.#exampleFolders.has(folderOf(copy.file)) && !isBeside(copy, either.xr);
    if (!inUse.has(copy) && !isInOtherExample) return false;
    const hasMoved = base && had && isBeside(had, base.xr) && isBeside(used, either.xr);
    if (had && had.file !== used.file && !hasMoved) return false;
    // Each example has its own fixtures and Functions, and these often start out alike.
    if (!isComposition(copy.object) && !isDefinition(copy.object)) return true;
    const wereAlike = jsonEqual(this.#formerOf(copy)?.object, (had ?? used).object);
    return !wereAlike && !isWithin(this.#homeOf(either.xr, used), copy.file);
  }

  /** The folder that an XR's example fills: its own if a Composition lies there, else the one it shares with `used`. */
  #homeOf(xr: Manifest, used: Manifest): string {
    let home = folderOf(xr.file);
    if (this.#exampleFolders.has(home)) return home;
    while (!isWithin(home, used.file)) home = folderOf(home);
    return home;
  }

  #copiesInUse(identity: string): Set<Manifest | undefined> {
    const copies = this.#after.get(identity) ?? [];
    const choices = this.#pairs.flatMap(({ head }) => (head ? [choiceOf(head)] : []));
    if (copies.some(({ object }) => isComposition(object)))
      return new Set(choices.map(({ composition }) => composition));
    return new Set(choices.map((choice) => nearestCopy(copies, anchorsOf(choice))));
  }

  #withOnly(revision: Revision, copy: Manifest): Revision {
    const known = remembered(this.#narrowed, revision, () => new Map<Manifest, Revision>());
    return remembered(known, copy, () => revision.withOnly(copy));
  }
}

/** Observed resources are left out, as each folder of them is a case of its own. */
function copiesIn({ documents }: Revision): Copies {
  const { observed: _observed, ignored: _ignored, openapi: _openapi, ...objects } = documents.byRole;
  return groupBy(Object.values(objects).flat(), ({ object }) => identityOf(object));
}

/** The type that a Composition or XRD is for. Copies that differ in it only share their name. */
function purposeOf(object: JsonObject): string | undefined {
  if (isComposition(object)) return canonicalJson({ ...composedTypeOf(object) });
  return isDefinition(object) ? definedKinds(object)[0] : undefined;
}
