import type { FieldChange, ResourceChange } from '../../diff/change.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import { digestOf } from '../digests.ts';
import type { BundleFindings } from '../findings/findings.ts';
import type { CaseOutcome, Predicate, Signature } from '../outcome.ts';
import type { Gate, Group, GroupReason } from '../report.ts';
import { clause, describeChanges } from '../wording.ts';
import type { Shown } from './generated.ts';

const FINGERPRINT_LENGTH = 16;

/** The order of groups in a report. */
const REASONS: readonly GroupReason[] = [
  'destructive',
  'migration',
  'removed',
  'existing-xr',
  'protected',
  'generated',
  'unknown-effect',
  'unread',
  'rules',
  'warning',
  'change',
];

/** One change to one case. */
interface Member {
  readonly id: string;
  readonly reason: GroupReason;
  readonly signature: Signature;
  readonly change?: ResourceChange;
  readonly composite?: readonly FieldChange[];
}

type Draft = Omit<Group, 'gate' | 'approved' | 'destructive'>;

export function groupOutcomes(
  outcomes: readonly CaseOutcome[],
  generated: readonly Shown[],
  { concerns, policy }: BundleFindings,
): Group[] {
  const ofBundle = concerns.map(
    ({ reason, summary, digest }): Draft => ({
      fingerprint: fingerprintOf(reason, digest),
      reason,
      summary,
      cases: [],
      changes: [],
      composite: [],
    }),
  );
  const ofGenerated = generated.map(
    ({ reason, summary, digest, report: { id, changes, composite } }): Draft => ({
      fingerprint: fingerprintOf(reason, digest),
      reason,
      summary,
      cases: [id],
      changes,
      composite,
    }),
  );
  return [...changeGroups(outcomes), ...concernGroups(outcomes), ...ofGenerated, ...ofBundle]
    .map((draft) => ({
      ...draft,
      destructive: draft.reason === 'removed' || draft.changes.some(({ destructive }) => destructive),
      gate: gateOf(draft.reason, policy),
      approved: false,
    }))
    .filter(({ reason, gate }) => reason !== 'warning' || gate !== 'pass')
    .sort(
      (left, right) =>
        REASONS.indexOf(left.reason) - REASONS.indexOf(right.reason) ||
        right.cases.length - left.cases.length ||
        compareBytewise(left.summary + left.cases[0], right.summary + right.cases[0]),
    );
}

function gateOf(reason: GroupReason, policy: BundleFindings['policy'] = {}): Gate {
  switch (reason) {
    case 'change':
      return 'pass';
    case 'warning':
      return policy.warnings ?? 'pass';
    case 'destructive':
    case 'removed':
    case 'migration':
    case 'existing-xr':
      return policy.destructive ?? 'needs-approval';
    case 'unknown-effect':
    case 'unread':
      return policy.unchecked ?? 'needs-approval';
    case 'generated':
      return policy.destructive === 'pass' ? 'pass' : 'needs-approval';
    case 'protected':
    case 'rules':
      return 'needs-approval';
  }
}

/** Identical changes form a group. Groups with the very same cases are then joined. */
function changeGroups(outcomes: readonly CaseOutcome[]): Draft[] {
  const members = outcomes.flatMap(membersOf);
  const exactly = groupBy(members, ({ signature }) => signature.exact);
  // A change that only one case has is grouped with those that differ from it only in the XR's name.
  const alike = groupBy(
    members,
    ({ reason, signature: { exact, loose } }) => reason + (exactly.get(exact)?.length === 1 ? loose : exact),
  );
  const together = groupBy(alike.values(), (same) => digestOf(same[0]?.reason ?? '', ...same.map(({ id }) => id)));

  return [...together.values()].map((sets) => {
    const all = sets.flat();
    const samples = sets.flatMap((same) => same[0] ?? []);
    const changes = samples.flatMap(({ change }) => change ?? []);
    const composite = samples.flatMap((sample) => sample.composite ?? []);
    const digests = all.map(({ id, signature }) => `${id} ${signature.exact}${signature.target ?? ''}`);
    return draftOf(
      samples[0]?.reason ?? 'change',
      all,
      describeChanges(changes, composite),
      digests,
      changes,
      composite,
    );
  });
}

function membersOf({ report: { id, changes, composite }, signatures, compositeSignature }: CaseOutcome): Member[] {
  const reasonOf = (signature: Signature, destructive = false): GroupReason =>
    destructive || signature.joinsLoss ? 'destructive' : signature.isProtected ? 'protected' : 'change';
  const members = signatures.map(
    (signature, index): Member => ({
      id,
      signature,
      change: changes[index],
      reason: reasonOf(signature, changes[index]?.destructive),
    }),
  );
  return compositeSignature
    ? [...members, { id, signature: compositeSignature, composite, reason: reasonOf(compositeSignature) }]
    : members;
}

function concernGroups(outcomes: readonly CaseOutcome[]): Draft[] {
  const members = outcomes.flatMap(({ report: { id }, concerns }) => concerns.map((concern) => ({ id, ...concern })));
  return [
    ...groupBy(members, ({ reason, predicate, variety = '' }) => reason + predicate.many + variety).values(),
  ].flatMap((same) => {
    const [first] = same;
    const digests = same.map(({ id, digest }) => `${id} ${digest}`);
    return first ? [draftOf(first.reason, same, first.predicate, digests, first.changes ?? [], [])] : [];
  });
}

function draftOf(
  reason: GroupReason,
  members: readonly { readonly id: string }[],
  predicate: Predicate,
  digests: readonly string[],
  changes: Group['changes'],
  composite: Group['composite'],
): Draft {
  const cases = [...new Set(members.map(({ id }) => id))];
  const fingerprint = fingerprintOf(reason, digests.toSorted().join('\n'));
  return { fingerprint, reason, summary: `${clause(cases.length, predicate, 'XR')}.`, cases, changes, composite };
}

function fingerprintOf(reason: GroupReason, digest: string): string {
  return digestOf(reason, digest).slice(0, FINGERPRINT_LENGTH);
}
