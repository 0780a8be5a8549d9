import type { FieldChange, ResourceChange } from '../../diff/change.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Attribution } from '../causes/attribution.ts';
import type { Blame } from '../causes/suspects.ts';
import { digestOf } from '../digests.ts';
import type { CaseOutcome, Concern, Predicate, Signature } from '../outcome.ts';
import type { Group, GroupReason } from '../report.ts';
import { clause, describeChanges } from '../wording.ts';
import { type Had, isUneven, sampleChanges, sampleFields } from './samples.ts';

const FINGERPRINT_LENGTH = 16;

export interface Draft extends Omit<Group, 'gate' | 'approved' | 'destructive'> {
  /** Of the diagnostic that it is about. */
  readonly code?: string | undefined;
  /** All its destructive changes, of which `changes` has only samples. */
  readonly losses?: readonly ResourceChange[];
  /** Whether a protected field changes, which no policy for a kind lets pass. */
  readonly isProtected?: boolean;
  /** Whether its XR fails besides, which no policy for a kind lets pass either. */
  readonly alsoFails?: boolean;
}

/** What one case brings to a group. */
interface Member {
  readonly id: string;
  readonly isOfNewXr?: boolean;
  readonly reason: GroupReason;
  /** Changes whenever an approval should lapse. */
  readonly digest: string;
  readonly blame: Blame;
  /** The hunks that decide its group, if not all that are behind it. */
  readonly groupedBy?: readonly string[];
  readonly changes: readonly ResourceChange[];
  readonly composite: readonly FieldChange[];
  readonly code?: string | undefined;
  readonly signature?: Signature;
}

interface SignedMember extends Member {
  readonly signature: Signature;
}

export function fingerprintOf(reason: GroupReason, digest: string): string {
  return digestOf(reason, digest).slice(0, FINGERPRINT_LENGTH);
}

/** Identical changes belong together. So do all that come of the same edits, and then all that the very same cases have. */
export function changeGroups(outcomes: readonly CaseOutcome[], attribution: Attribution): Draft[] {
  const members = outcomes.flatMap((outcome) => membersOf(outcome, attribution));
  const exactly = groupBy(members, ({ signature }) => signature.exact);
  // A change that only one case has is grouped with those that differ from it only in the XR's name.
  const alike = groupBy(
    members,
    ({ reason, signature: { exact, loose } }) => reason + (exactly.get(exact)?.length === 1 ? loose : exact),
  );
  const byCause = joined([...alike.values()], (same) => {
    const hunkIds = distinct([...new Set(same.map(({ blame, groupedBy }) => groupedBy ?? blame.hunkIds))].flat());
    return hunkIds.length > 0 ? hunkIds : [same[0]?.signature.exact ?? ''];
  });
  return joined(byCause.map(withOwnReason), (same) => distinct(same.map(({ id }) => id))).map((all) =>
    draftOf(all, attribution, ({ changes, composite }) =>
      isUneven(changes) || composite.some(({ xrs, variants }) => xrs !== undefined && !variants)
        ? describeChanges(
            all.flatMap((member) => member.changes),
            composite,
            { inAll: true },
          )
        : describeChanges(changes, composite),
    ),
  );
}

const distinct = (ids: readonly string[]): string[] => [...new Set(ids)].sort();

function joined<Item extends Member>(sets: readonly Item[][], keyOf: (set: Item[]) => readonly string[]): Item[][] {
  return [...groupBy(sets, (set) => digestOf(set[0]?.reason ?? '', keyOf(set).join('\n'))).values()].map((same) =>
    same.flat(),
  );
}

function membersOf(outcome: CaseOutcome, attribution: Attribution): SignedMember[] {
  const { report, signatures, compositeSignature } = outcome;
  const memberOf = (
    signature: Signature,
    changes: Member['changes'],
    composite: Member['composite'],
  ): SignedMember => ({
    id: report.id,
    isOfNewXr: report.status === 'added',
    reason: reasonOf(signature, changes[0]?.destructive),
    digest: signature.exact + (signature.target ?? ''),
    blame: attribution.blameOf(outcome, signature),
    signature,
    changes,
    composite,
  });
  return [
    ...withPartsOfLosses(
      signatures.map((signature, index) => memberOf(signature, report.changes.slice(index, index + 1), [])),
    ),
    ...(compositeSignature ? [memberOf(compositeSignature, [], report.composite)] : []),
  ];
}

/** A renamed key brings a new resource of its kind, and takes its Usages along. Those are no news of their own. */
function withPartsOfLosses(members: readonly SignedMember[]): SignedMember[] {
  const losses = [
    ...new Map(
      members
        .filter(({ changes }) => changes[0]?.destructive)
        .map(({ blame, changes: [lost] }) => [
          `${blame.hunkIds.join()} ${lost?.action} ${lost?.kind}`,
          { blame, lost },
        ]),
    ).values(),
  ];
  return members.map((member) => {
    const {
      reason,
      blame,
      changes: [change],
    } = member;
    const loss = losses.find(({ blame: { hunkIds }, lost }) => {
      if (reason !== 'change') return false;
      if (change?.stake === 'order') return hunkIds.join() === blame.hunkIds.join();
      // Either of the two may have further causes.
      const isSuccessor = change?.action === 'create' && lost?.action === 'delete' && lost.kind === change.kind;
      return isSuccessor && blame.isSure && (hunkIds.length === 0 || hunkIds.some((id) => blame.hunkIds.includes(id)));
    });
    return loss ? { ...member, reason: 'destructive', groupedBy: loss.blame.hunkIds } : member;
  });
}

/** What came with a loss, but has ended up in a set without one, is an ordinary change after all. */
function withOwnReason(set: SignedMember[]): SignedMember[] {
  const hasLoss = set.some(({ signature, changes }) => reasonOf(signature, changes[0]?.destructive) === 'destructive');
  return set[0]?.reason === 'destructive' && !hasLoss ? set.map((member) => ({ ...member, reason: 'change' })) : set;
}

const reasonOf = (signature: Signature, destructive = false): GroupReason =>
  destructive || signature.joinsLoss ? 'destructive' : signature.isProtected ? 'protected' : 'change';

const keepsAll = ({ reason, changes = [] }: Concern): boolean =>
  reason === 'removed' &&
  changes.length > 0 &&
  !changes.some(({ action, destructive }) => action === 'delete' && destructive);

/** XRs whose removal deletes nothing real are never in one group with those whose removal does. */
export function concernGroups(outcomes: readonly CaseOutcome[], attribution: Attribution): Draft[] {
  const members = outcomes.flatMap((outcome) =>
    outcome.concerns.map((concern) => ({
      ...concern,
      id: outcome.report.id,
      predicate: keepsAll(concern) ? keeping(concern.predicate) : concern.predicate,
      blame: attribution.blameOf(outcome),
      changes: concern.changes ?? [],
      composite: [],
    })),
  );
  return [...groupBy(members, ({ reason, predicate, variety = '' }) => reason + predicate.many + variety).values()].map(
    (same) => draftOf(same, attribution, () => same[0]?.predicate ?? { one: '', many: '' }),
  );
}

const keeping = ({ one, many }: Predicate): Predicate => ({
  one: `${one}, but no real resource is deleted`,
  many: `${many}, but no real resource is deleted`,
});

function draftOf(
  members: readonly Member[],
  attribution: Attribution,
  describe: (samples: Pick<Group, 'changes' | 'composite'>) => Predicate,
): Draft {
  const reason = members[0]?.reason ?? 'change';
  const cases = [...new Set(members.map(({ id }) => id))].sort(compareBytewise);
  const had = <Item>(itemsOf: (member: Member) => readonly Item[]): Had<Item>[] =>
    members.flatMap((member) => itemsOf(member).map((item) => ({ id: member.id, item, isOfNewXr: member.isOfNewXr })));
  const samples = {
    changes: sampleChanges(
      had(({ changes }) => changes),
      cases.length,
    ),
    composite: sampleFields(
      had(({ composite }) => composite),
      cases.length,
    ),
  };
  const digests = members.map(({ id, digest }) => `${id} ${digest}`);
  return {
    fingerprint: fingerprintOf(reason, digests.toSorted().join('\n')),
    reason,
    summary: `${clause(cases.length, describe(samples), 'XR')}.`,
    cases,
    code: members[0]?.code,
    losses: members.flatMap(({ changes }) => changes.filter(({ destructive }) => destructive)),
    isProtected: members.some(({ signature }) => signature?.isProtected),
    ...samples,
    ...attribution.causesOf(members.map(({ blame }) => blame)),
  };
}
