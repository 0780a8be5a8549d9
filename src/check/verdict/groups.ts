import { compareBytewise } from '../../manifests/json.ts';
import type { Attribution } from '../causes/attribution.ts';
import { blameOnAny } from '../causes/suspects.ts';
import type { BundleFindings } from '../findings/findings.ts';
import type { CaseOutcome } from '../outcome.ts';
import type { Gate, Group, GroupReason } from '../report.ts';
import { changeGroups, concernGroups, type Draft, fingerprintOf } from './case-groups.ts';
import type { Shown } from './generated.ts';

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

export function groupOutcomes(
  outcomes: readonly CaseOutcome[],
  generated: readonly Shown[],
  { concerns, policy }: BundleFindings,
  attribution: Attribution,
): Group[] {
  const ofBundle = concerns.map(
    ({ reason, summary, digest, hunks }): Draft => ({
      fingerprint: fingerprintOf(reason, digest),
      reason,
      summary,
      cases: [],
      changes: [],
      composite: [],
      ...attribution.causesOf([{ ...blameOnAny(hunks), isSure: true }]),
    }),
  );
  const ofGenerated = generated.map(
    ({ reason, summary, digest, blame, report: { id, changes, composite } }): Draft => ({
      fingerprint: fingerprintOf(reason, digest),
      reason,
      summary,
      cases: [id],
      changes,
      composite,
      // Lines that only may be behind a harmless change are not worth a reader's time.
      ...attribution.causesOf(blame.isSure || reason === 'generated' ? [blame] : []),
    }),
  );
  return [...changeGroups(outcomes, attribution), ...concernGroups(outcomes, attribution), ...ofGenerated, ...ofBundle]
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
