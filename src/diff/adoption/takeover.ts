// What it means that one object takes the place of another, in the words and fields of a report.
import { jsonEqual, objectAt } from '../../manifests/json.ts';
import { apiVersionOf, kindOf } from '../../manifests/kubernetes.ts';
import type { KindFacts } from '../../providers/facts.ts';
import { hasPolicy } from '../../providers/policies.ts';
import { consequencesOf } from '../../providers/update.ts';
import type { Counterpart, FieldChange, ResourceChange } from '../change.ts';
import { withOutcome } from '../consequences.ts';
import { type Fate, fateOf, isOnlyObserved, isProtectionLost } from '../deletion.ts';
import { realKindOf } from '../real-resource.ts';
import type { Comparable } from './comparable.ts';
import type { Former, Newcomer, Pair } from './parties.ts';
import { isUnmanaged } from './unmanaged.ts';

/** Plain data. */
export interface Takeover {
  /** What the deletion or abandonment of the old object gains. */
  readonly ofFormer: Pick<ResourceChange, 'reason'> & { readonly successor: Counterpart };
  /** What the creation of the new one gains. */
  readonly ofNewcomer: Required<Pick<ResourceChange, 'predecessor' | 'reason' | 'destructive'>> &
    Pick<ResourceChange, 'replacing' | 'unlessSame'>;
  /** Deleting the old object kept the real resource, and deleting the new one will not. */
  readonly losesProtection: boolean;
}

export interface Circumstances {
  readonly sides: Comparable;
  /** Those that differ between the sides, masked. */
  readonly fields: readonly FieldChange[];
  readonly facts: KindFacts | undefined;
  /** The ids of the two cases, if they are not one. */
  readonly cases?: { readonly former: string; readonly newcomer: string } | undefined;
}

const KEEP_FIRST =
  'Keep it first, in a change of its own: with deletionPolicy: Orphan, or managementPolicies without Delete.';
const WITH_ITS_XR: Readonly<Record<Fate, string>> = {
  deleted: 'Deleting it, or its XR, deletes the real resource.',
  kept: 'Its policies keep the real resource, so it can be deleted by hand.',
  paused: 'It is paused.',
};

export function takeoverOf(pair: Pair, circumstances: Circumstances): Takeover {
  const { former, newcomer, adoption } = pair;
  const { fields, cases } = circumstances;
  const counterpart = ({ key, object }: Newcomer, id: string | undefined): Counterpart => ({
    ...(id !== undefined && { case: id }),
    resource: key,
    apiVersion: apiVersionOf(object),
    kind: kindOf(object),
    adoption,
  });
  const [predecessor, successor] = [counterpart(former, cases?.former), counterpart(newcomer, cases?.newcomer)];
  const losesProtection =
    adoption !== 'none' && !isUnmanaged(former.object) && isProtectionLost(former.object, newcomer.object);
  const { reason: ofProvider, replacing, unlessSame } = providerOutcome(pair, circumstances);
  const sentences = [
    arrivalOf(pair, describe(predecessor), fields),
    adoption !== 'none' &&
      former.leftIn !== undefined &&
      `The old one stays in the abandoned "${former.leftIn}", and manages it too. ${WITH_ITS_XR[fateOf(former.object)]}`,
    ofProvider,
    losesProtection && 'Deleting it will delete the real resource, which the old policies kept.',
  ];
  const reason =
    adoption === 'none'
      ? undefined
      : departureOf(former, `${describe(successor)} ${adoption === 'certain' ? 'adopts' : 'may adopt'}`);
  return {
    ofFormer: { successor, ...(reason && { reason }) },
    ofNewcomer: {
      predecessor: { ...predecessor, fields },
      reason: sentences.filter(Boolean).join('\n'),
      destructive: replacing !== undefined,
      ...(replacing && { replacing }),
      ...(unlessSame && { unlessSame }),
    },
    losesProtection,
  };
}

function describe({ kind, resource, case: id }: Counterpart): string {
  return `${kind} "${resource}"${id === undefined ? '' : ` of ${id}`}`;
}

function arrivalOf({ former, newcomer, adoption, why }: Pair, old: string, fields: readonly FieldChange[]): string {
  if (adoption === 'none') return `It takes the place of ${old}, but does not adopt its real resource, because ${why}.`;
  if (isUnmanaged(former.object))
    return `It takes the place of ${old}. Crosscheck has no Composition for it. It adopts the old one's resources only if ${why}.`;
  const effect = isOnlyObserved(newcomer.object) ? ', and only observes it' : fields.length === 0 ? ', unchanged' : '';
  const adopts = `It adopts the real resource of the old ${old}${effect}`;
  const otherwise = isUnmanaged(newcomer.object) ? 'it is another object' : 'the provider creates another';
  return adoption === 'certain' ? `${adopts}.` : `${adopts}, if ${why}. Otherwise ${otherwise}.`;
}

/** `adopts` is such as `Instance "db" adopts`. */
function departureOf({ object, end }: Former, adopts: string): string | undefined {
  const fate = fateOf(object);
  if (isUnmanaged(object)) {
    return end === 'deleted'
      ? `Its resources go with it, unless their policies keep them. The new ${adopts} them.`
      : `The old object stays, and still manages what the new ${adopts}.`;
  }
  if (end === 'repointed') return `It now stands for another real resource. The new ${adopts} the one that it had.`;
  if (end === 'left-running')
    return `The old object stays, and still manages the real resource that the new ${adopts}. ${WITH_ITS_XR[fate]}`;
  if (fate === 'paused') return undefined;
  return fate === 'kept'
    ? `Its policies keep the real resource, which the new ${adopts}.`
    : `Deleting it deletes the very resource that the new ${adopts}.\n${KEEP_FIRST}`;
}

/** To its provider, an adoption is an update of the real resource. */
function providerOutcome(
  { former, newcomer, adoption }: Pair,
  { sides, facts }: Circumstances,
): Pick<ResourceChange, 'reason' | 'replacing' | 'unlessSame'> {
  const { before, after } = sides;
  const isUpdate =
    adoption !== 'none' &&
    realKindOf(former.object) === realKindOf(newcomer.object) &&
    hasPolicy(newcomer.object, 'Update');
  if (!isUpdate || jsonEqual(objectAt(before, 'spec', 'forProvider'), objectAt(after, 'spec', 'forProvider')))
    return {};
  const update = {
    before,
    after,
    observed: former.reported,
    reported: former.reported,
    siblings: () => [[], []] as const,
  };
  const outcome = {
    fields: facts ? consequencesOf(facts, update) : [],
    isUncovered: facts === undefined || facts.isPartial === true,
  };
  return withOutcome(
    { resource: '', apiVersion: '', kind: '', action: 'update', destructive: false, fields: [] },
    outcome,
  );
}
