/*
 * Tells whether the outcome of a case in an earlier check holds in this one. All that a plan is made of goes into one
 * digest, but for the text of `OwnFiles`. Of those, a case's stamp has the ones that it read.
 */

import { objectAt, without } from '../../manifests/json.ts';
import { groupKindOf, identityOf, kindOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { isProject } from '../../repository/packages/dependencies.ts';
import type { Revision } from '../../repository/revision.ts';
import type { XrInputs } from '../../repository/xr-inputs.ts';
import { remembered } from '../../support/remembered.ts';
import { type Case, chosenComposition } from '../cases.ts';
import { counterpartOf } from '../changed-lines.ts';
import { digestOf } from '../digests.ts';
import type { CaseOutcome } from '../outcome.ts';
import type { CasePair } from '../pairing.ts';
import { type Plan, revisionsOf } from '../plan.ts';
import { ownFilesOf } from './own-files.ts';

/** Plain data. No digest lets anyone test a guess at one file, since each also covers all that cases share. */
export interface Stamp {
  /** Which case it is. */
  readonly key: string;
  /** The files that it asked for, whether or not they exist, and the folders that it listed. */
  readonly files: readonly string[];
  readonly folders: readonly string[];
  /** What it found there. */
  readonly digest: string;
}

const byPlan = new WeakMap<Plan, Stamps | null>();

export class Stamps {
  /** Equal for two checks whose stamps can be compared. */
  readonly name: string;
  readonly #plan: Plan;
  readonly #sides: readonly Revision[];
  readonly #shared: string;
  /** A step that asks for one of these kinds sees into files that it has not read. */
  readonly #ownKinds: ReadonlySet<string>;
  readonly #ofFiles = new Map<string, string>();
  readonly #ofFolders = new Map<string, string>();

  /** Nothing where outcomes depend on more: a snapshot, real functions, or the models and tests of a project. */
  static of(plan: Plan): Stamps | undefined {
    const hasProject = (side: Revision): boolean =>
      side.documents.byRole.required.some(({ object }) => isProject(object));
    const isExempt = (): boolean =>
      plan.clusters.size > 0 ||
      plan.update ||
      Boolean(plan.settings.runFunctions) ||
      plan.settings.mappings.some(({ endpoint }) => endpoint) ||
      revisionsOf(plan).some(hasProject);
    return remembered(byPlan, plan, () => (isExempt() ? null : new Stamps(plan))) ?? undefined;
  }

  private constructor(plan: Plan) {
    this.#plan = plan;
    this.#sides = revisionsOf(plan);
    const xrs = this.#sides.flatMap(({ documents }) => documents.byRole.xr);
    this.#ownKinds = new Set(['Composition', ...xrs.map(({ object }) => kindOf(object))]);
    const { ofXrs, ofCode } = ownFilesOf(this.#sides);
    const files = new Set(this.#sides.flatMap(({ bundle }) => [...bundle.keys()].filter((file) => !ofXrs.has(file))));
    this.#shared = digestOf([
      [plan.settings, plan.rules, plan.downloads.refusal, [...new Set(plan.secrets)].sort()],
      this.#sides.map(indexOf),
      [...files].sort().map((file) => (ofCode.has(file) ? file : [file, this.#ofFile(file)])),
    ]);
    this.name = digestOf('name', this.#shared);
  }

  /** `inputs` are those of all its runs. Nothing for a case whose outcome may depend on more than a stamp can hold. */
  stamp(pair: CasePair, { report }: CaseOutcome, inputs: readonly XrInputs[]): Stamp | undefined {
    const manifests = inputs.flatMap((each) => each.manifests);
    const isExempt =
      // The advice for a missing Composition draws on all files.
      [pair.base, pair.head].some((found) => found && !chosenComposition(found)) ||
      report.diagnostics.some(({ code }) => code === 'no-composition') ||
      inputs.some(({ selectedKinds }) => [...selectedKinds].some((kind) => this.#ownKinds.has(kind))) ||
      // Which copies count depends on where the other XRs are.
      this.#plan.rivals?.hasChangedCopyOf(manifests);
    if (isExempt) return undefined;
    const files = new Set([
      ...[...manifests, pair.base?.xr, pair.head?.xr, ...report.diagnostics].flatMap((read) => read?.file ?? []),
      ...inputs.flatMap(({ fileReads }) => fileReads.files),
    ]);
    const reads = { files: [...files], folders: [...new Set(inputs.flatMap(({ fileReads }) => fileReads.folders))] };
    return { key: this.#keyOf(pair), ...reads, digest: this.#ofReads(reads) };
  }

  /** For each case of the plan, the place of the stamp that holds for it, or -1. */
  match(stamps: readonly Stamp[]): number[] {
    const places = new Map(stamps.map(({ key }, place) => [key, place]));
    return this.#plan.pairs.map((pair) => {
      const place = places.get(this.#keyOf(pair)) ?? -1;
      const stamp = stamps[place];
      return stamp && stamp.digest === this.#ofReads(stamp) ? place : -1;
    });
  }

  #keyOf({ base, head, either: _, ...traits }: CasePair): string {
    const placesOf = (found: Case): unknown =>
      [found.xr, chosenComposition(found), ...(found.scenario?.manifests ?? [])].map((each) => each && placeOf(each));
    // An XR that comes may take over from one that goes.
    const mayHandOver = !(base && head) && this.#plan.removesAnXr;
    return digestOf([this.#shared, mayHandOver, traits, base && placesOf(base), head && placesOf(head)]);
  }

  #ofReads({ files, folders }: Pick<Stamp, 'files' | 'folders'>): string {
    const ofFolder = (folder: string): string =>
      remembered(this.#ofFolders, folder, () => digestOf(this.#sides.map((side) => side.sharedFiles.under(folder))));
    return digestOf([this.#shared, files.map((file) => this.#ofFile(file)), folders.map(ofFolder)]);
  }

  /** A file that only one side has may have moved, and is then compared with another. */
  #ofFile(file: string): string {
    return remembered(this.#ofFiles, file, () => {
      const { head, base = head } = this.#plan;
      const [was, now] = [base.bundle.get(file), head.bundle.get(file)];
      if (was === now) return digestOf([now]);
      return digestOf([was, now, counterpartOf(base, head, file), counterpartOf(head, base, file)]);
    });
  }
}

/** A Composition is known by its name, since an edit to its neighbour in the file moves it. */
function placeOf(manifest: Manifest): unknown {
  const { file, object, source } = manifest;
  return [file, identityOf(object), kindOf(object) === 'Composition' || [locate(manifest).line, source?.path]];
}

/** What the documents of a side were taken for, and all of a Composition but its code. */
function indexOf({ config, documents, composedKinds }: Revision): unknown {
  const { xr, composition, ...others } = documents.byRole;
  const withoutCode = ({ file, object }: Manifest): unknown => [
    file,
    { ...object, spec: without(objectAt(object, 'spec') ?? {}, 'pipeline', 'resources', 'patchSets') },
  ];
  return [
    config,
    [...composedKinds].sort(),
    [...new Set(xr.map(({ object }) => groupKindOf(object)))].sort(),
    composition.map(withoutCode),
    Object.entries(others).map(([role, all]) => [role, all.map(({ file, object }) => [file, identityOf(object)])]),
    [[...documents.skipped], [...documents.unreadable.keys()]],
  ];
}
