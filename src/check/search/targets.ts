import { composedTypeOf } from '../../engine/composition.ts';
import { isManifestFile } from '../../engine/roles.ts';
import { jsonEqual } from '../../manifests/json.ts';
import { groupKindOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { nearestCopy } from '../../repository/nearest.ts';
import type { Revision } from '../../repository/revision.ts';
import { isInSnapshot } from '../../snapshots/open.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import { chosenComposition } from '../cases.ts';
import { digestOf, documentDigest } from '../digests.ts';
import type { Evidence } from '../evidence.ts';
import type { CasePair } from '../pairing.ts';
import type { Plan } from '../plan.ts';

/** A Composition for which XRs are generated. */
export interface Target {
  readonly head: Manifest;
  /** Absent for a new Composition. */
  readonly base: Manifest | undefined;
  /** Its name, and its file too if it has namesakes. */
  readonly label: string;
  /** The first few real cases that use it. */
  readonly examples: readonly CasePair[];
  /** Whether the Composition, its XRD or a Configuration changes. Otherwise only a run tells whether its other inputs differ. */
  readonly isEdited: boolean;
  /** Whether it names the kind of an object that is edited, which other XRs than the real ones may select. */
  readonly namesEditedKind: boolean;
  /** Whether a snapshot has XRs of its kind, so that all which are live are among the real cases. */
  readonly isInSnapshot: boolean;
}

const MAX_EXAMPLES = 3;

const byPlan = new WeakMap<Plan, Target[]>();

/** With a base, the Compositions whose inputs may have changed. With none, all that have an XRD, if there is no real XR. */
export function targetsOf(plan: Plan): Target[] {
  const { base, pairs, head } = plan;
  if (base) return everyTargetOf(plan);
  const hasXrd = ({ head: { object, file } }: Target): unknown =>
    head.xrdOf(groupKindOf(composedTypeOf(object)), [file]);
  return pairs.some(({ mayBeOfPackage }) => !mayBeOfPackage) ? [] : everyTargetOf(plan).filter(hasXrd);
}

/** With no base, that is every Composition. */
export function everyTargetOf(plan: Plan): Target[] {
  return remembered(byPlan, plan, findTargets);
}

/** Real cases have shown already whether the inputs of their Compositions differ. */
export function isWorthSearching(
  { isEdited, namesEditedKind, examples, head }: Target,
  { changedCompositions }: Pick<Evidence, 'changedCompositions'>,
): boolean {
  return isEdited || namesEditedKind || examples.length === 0 || changedCompositions.includes(head.file);
}

function findTargets({ head, base, pairs }: Plan): Target[] {
  const compositions = head.documents.byRole.composition.filter((manifest) => !isInSnapshot(manifest));
  const byName = (manifests: readonly Manifest[]): Map<string, Manifest[]> =>
    groupBy(manifests, ({ object }) => `${nameOf(object)} ${groupKindOf(composedTypeOf(object))}`);
  const [before, namesakes] = [
    byName(base?.documents.byRole.composition ?? []),
    groupBy(compositions, ({ object }) => nameOf(object)),
  ];
  const users = groupBy(pairs, (pair) => pair.head && chosenComposition(pair.head));
  const liveKinds = new Set(
    pairs.filter(({ either }) => isInSnapshot(either.xr)).map(({ either }) => groupKindOf(either.xr.object)),
  );
  const { changesConfigurations } = head.packages;
  const othersDiffer = base !== undefined && otherInputsDiffer(base, head);
  const editedKinds = base && othersDiffer ? kindsEdited(base, head) : [];

  return [...byName(compositions)].flatMap(([key, copies]) =>
    copies.flatMap((composition): Target[] => {
      const kind = groupKindOf(composedTypeOf(composition.object));
      const former = formerOf(composition, before.get(key) ?? [], copies);
      const [was, now] = [former && base?.xrdOf(kind, [former.file]), head.xrdOf(kind, [composition.file])];
      const isEdited =
        changesConfigurations || !jsonEqual(former?.object, composition.object) || !jsonEqual(was?.object, now?.object);
      // Removing an XRD has a concern of its own.
      if ((was && !now) || !(isEdited || othersDiffer)) return [];
      const name = nameOf(composition.object);
      const examples = (users.get(composition) ?? []).slice(0, MAX_EXAMPLES);
      const label = namesakes.get(name)?.length === 1 ? name : `${name}@${composition.file}`;
      const text = editedKinds.length > 0 ? JSON.stringify(composition.object).toLowerCase() : '';
      const namesEditedKind = editedKinds.some((edited) => text.includes(edited));
      return [
        {
          head: composition,
          base: former,
          label,
          examples,
          isEdited,
          namesEditedKind,
          isInSnapshot: liveKinds.has(kind),
        },
      ];
    }),
  );
}

/** The one in the same file, or else one that has left its file. */
function formerOf(
  { file, object }: Manifest,
  before: readonly Manifest[],
  after: readonly Manifest[],
): Manifest | undefined {
  const moved = before.filter((earlier) => !after.some((copy) => copy.file === earlier.file));
  return (
    before.findLast((earlier) => earlier.file === file) ??
    moved.find((earlier) => jsonEqual(earlier.object, object)) ??
    nearestCopy(moved, [file])
  );
}

/** In lower case, as a Composition that asks for them would have them. */
function kindsEdited(base: Revision, head: Revision): string[] {
  const kinds = [base, head]
    .flatMap(({ documents }) => documents.byRole.required)
    .filter(({ file }) => base.bundle.get(file) !== head.bundle.get(file))
    .map(({ object }) =>
      kindOf(object)
        .toLowerCase()
        .replace(/^environmentconfig$/, 'environment'),
    );
  return [...new Set(kinds)];
}

/** Changes whenever the Composition does, or a file of code. */
export function digestOfTarget({ head, base, masker }: Plan, target: Target): string {
  const code = [...head.bundle].filter(([file, text]) => !isManifestFile(file) && base?.bundle.get(file) !== text);
  const versions = [target.base, target.head].map((version) => documentDigest(version?.object ?? {}, masker));
  return digestOf(...versions, ...code.map(([, text]) => masker.text(text)).sort());
}

/** Whether any file differs that holds more than XRs, Compositions and XRDs. */
function otherInputsDiffer(base: Revision, head: Revision): boolean {
  const filesWith = (...roles: (keyof Revision['documents']['byRole'])[]): Set<string> =>
    new Set(
      [base, head].flatMap(({ documents }) => roles.flatMap((role) => documents.byRole[role])).map(({ file }) => file),
    );
  const [accounted, read] = [
    filesWith('xr', 'composition', 'xrd', 'observed'),
    filesWith('required', 'function', 'crd'),
  ];
  return [...base.bundle.keys(), ...head.bundle.keys()].some(
    (file) => base.bundle.get(file) !== head.bundle.get(file) && (read.has(file) || !accounted.has(file)),
  );
}
