import type { FieldChange, ResourceChange } from '../../diff/change.ts';
import { childPath } from '../../diff/fields.ts';
import { canonicalJson, isObject, type Json } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import { xrNameIn } from '../case-ids.ts';
import type { GroupChange, GroupField } from '../report.ts';

/* A group shows each kind of change once, and says wherever that does not hold for all its XRs. */

/** Something that one case has. */
export interface Had<Item> {
  readonly id: string;
  readonly item: Item;
  readonly isOfNewXr?: boolean | undefined;
}

/** With more samples than any one XR has, and than this, resources that differ only in their keys are shown as one. */
const MAX_SAMPLES = 20;
const VARIANTS_SHOWN = 3;
const DIFFERENCES_SHOWN = 5;

const countOfXrs = (all: readonly Had<unknown>[]): number => new Set(all.map(({ id }) => id)).size;

/** The content of a resource that comes or goes differs from XR to XR, and is not what happens to it. */
const showsFields = ({ action }: ResourceChange): boolean => action === 'update' || action === 'abandon';

function kindOfChange(change: ResourceChange): string {
  const { kind, action, destructive, stake, replacing, predecessor, successor, fields } = change;
  const paths = showsFields(change) ? fields.map(({ path }) => path) : [];
  return JSON.stringify([
    kind,
    action,
    destructive,
    change.mayExist,
    stake,
    replacing,
    predecessor?.adoption,
    successor?.adoption,
    paths,
    // Such as that a deletion waits. With a successor, it names keys.
    action === 'delete' && !successor && change.reason,
  ]);
}

const withKey = (change: ResourceChange): string => `${change.resource} ${kindOfChange(change)}`;

export function sampleChanges(all: readonly Had<ResourceChange>[], xrs: number): GroupChange[] {
  if (xrs === 1) return all.map(({ item }) => item);
  const byKey = groupBy(all, ({ item }) => withKey(item));
  const mostOfOneXr = [...groupBy(all, ({ id }) => id).values()].reduce(
    (most, { length }) => Math.max(most, length),
    0,
  );
  const alike =
    byKey.size > Math.max(MAX_SAMPLES, mostOfOneXr) ? groupBy(all, ({ item }) => kindOfChange(item)) : byKey;
  return [...alike.values()].flatMap((same): GroupChange[] => {
    const [first] = same;
    if (first === undefined) return [];
    const holders = countOfXrs(same);
    const keys = new Set(same.map(({ item }) => item.resource)).size;
    const ofFields = same.flatMap(({ id, item }) => item.fields.map((field) => ({ id, item: field })));
    const isParticular = keys > 1 || same.some(({ item }) => item.reason !== first.item.reason);
    const isWhole = !showsFields(first.item) && holders > 1;
    const differences = isWhole ? differencesAmong(same, holders) : [];
    return [
      {
        ...first.item,
        ...(isWhole && { shownAs: first.id }),
        ...(differences.length > 0 && { differences }),
        ...(showsFields(first.item) && { fields: sampleFields(ofFields, holders) }),
        ...(holders < xrs && { xrs: holders }),
        ...(keys > 1 && { otherKeys: keys - 1 }),
        ...((isParticular || holders < xrs) && { case: first.id }),
      },
    ];
  });
}

/** Where XRs gain unlike content under one key, such as a rule that is open to all for only some. New XRs differ in everything. */
function differencesAmong(all: readonly Had<ResourceChange>[], xrs: number): GroupField[] {
  if (all.some(({ item, isOfNewXr }) => isOfNewXr || item.action !== 'create' || item.predecessor)) return [];
  const leaves = all.flatMap(({ id, item: { fields } }) =>
    fields
      .filter(({ path }) => path !== 'metadata')
      .flatMap(({ path, after = null }) => leavesOf(path, after))
      .map((item) => ({ id, item })),
  );
  const isAlike = (same: readonly Had<FieldChange>[]): boolean => {
    const texts = same.map(({ item: { after = null } }) => canonicalJson(after));
    const nameless = (): string[] => same.map(({ id }, index) => texts[index]?.replaceAll(xrNameIn(id), '') ?? '');
    return countOfXrs(same) === xrs && (new Set(texts).size === 1 || new Set(nameless()).size === 1);
  };
  const differing = [...groupBy(leaves, ({ item }) => item.path).values()].filter((same) => !isAlike(same));
  return sampleFields(differing.slice(0, DIFFERENCES_SHOWN).flat(), xrs);
}

const leavesOf = (path: string, after: Json): FieldChange[] =>
  isObject(after)
    ? Object.entries(after).flatMap(([key, child]) => leavesOf(childPath(path, key), child))
    : [{ path, after }];

export function sampleFields(all: readonly Had<FieldChange>[], xrs: number): GroupField[] {
  return [...groupBy(all, ({ item }) => item.path).values()].flatMap((same): GroupField[] => {
    const variants = [
      ...groupBy(same, ({ item: { before, after } }) =>
        canonicalJson({ ...(before !== undefined && { before }), ...(after !== undefined && { after }) }),
      ).values(),
    ]
      .flatMap((equal) => (equal[0] ? { ...equal[0], xrs: countOfXrs(equal) } : []))
      .sort((left, right) => right.xrs - left.xrs);
    const [commonest, ...others] = variants;
    if (commonest === undefined) return [];
    if (others.length === 0 && commonest.xrs === xrs) return [commonest.item];
    const shown = others
      .slice(0, VARIANTS_SHOWN)
      .map(({ id, item, xrs: count }) => ({ ...item, xrs: count, case: id }));
    return [
      {
        ...commonest.item,
        xrs: commonest.xrs,
        case: commonest.id,
        ...(shown.length > 0 && { variants: shown }),
        ...(others.length > shown.length && { moreVariants: others.length - shown.length }),
      },
    ];
  });
}

/** Whether some XR lacks a change that another has, so that a sentence about them all must give totals. */
export const isUneven = (samples: readonly GroupChange[]): boolean =>
  samples.some(({ xrs, otherKeys }) => xrs !== undefined || otherKeys !== undefined);
