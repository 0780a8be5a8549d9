import { gateOfCode } from '../../config/policy.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import { counted } from '../../support/text.ts';
import type { Attribution } from '../causes/attribution.ts';
import { blameOnAny } from '../causes/suspects.ts';
import { digestOf } from '../digests.ts';
import type { BundleFindings } from '../findings/findings.ts';
import type { CaseOutcome } from '../outcome.ts';
import type { Group, GroupReason } from '../report.ts';
import { changeGroups, concernGroups, type Draft, fingerprintOf } from './case-groups.ts';
import { gateOf } from './gates.ts';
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
  findings: BundleFindings,
  attribution: Attribution,
): Group[] {
  const { concerns, policy } = findings;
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
    ({ reason, summary, digest, blame, isProtected, report: { id, changes, composite, diagnostics } }): Draft => ({
      fingerprint: fingerprintOf(reason, digest),
      reason,
      summary,
      cases: [id],
      losses: changes.filter(({ destructive }) => destructive),
      isProtected,
      alsoFails: diagnostics.length > 0,
      changes,
      composite,
      // Lines that only may be behind a harmless change are not worth a reader's time.
      ...attribution.causesOf(blame.isSure || reason === 'generated' ? [blame] : []),
    }),
  );
  return [
    ...changeGroups(outcomes, attribution),
    ...concernGroups(outcomes, attribution),
    ...ofGenerated,
    ...ofBundle,
    ...fileWarnings(findings),
  ]
    .map((draft): Group => {
      const { code: _code, losses: _losses, isProtected: _isProtected, alsoFails: _alsoFails, ...shown } = draft;
      return {
        ...shown,
        destructive: draft.reason === 'removed' || draft.changes.some(({ destructive }) => destructive),
        gate: gateOf(draft, policy),
        approved: false,
      };
    })
    .filter(({ reason, gate }) => reason !== 'warning' || gate !== 'pass')
    .sort(
      (left, right) =>
        rankOf(left) - rankOf(right) ||
        right.cases.length - left.cases.length ||
        compareBytewise(left.summary + left.cases[0], right.summary + right.cases[0]),
    );
}

/** A warning about the files holds a change only if the policy names its code. */
function fileWarnings({ diagnostics, policy }: BundleFindings): Draft[] {
  const named = diagnostics.filter(
    ({ code, severity, preexisting }) => severity === 'warning' && !preexisting && gateOfCode(policy, code),
  );
  return [...groupBy(named, ({ code }) => code)].map(([code, same]) => ({
    fingerprint: fingerprintOf('warning', digestOf(...same.map(({ message }) => message))),
    reason: 'warning',
    code,
    summary: `The files have ${counted(same.length, 'new warning')} (${code}).`,
    cases: [],
    changes: [],
    composite: [],
  }));
}

/** Losing what holds no data comes after all that may lose some. */
function rankOf({ reason, changes }: Group): number {
  const losesNoData =
    reason === 'destructive' && changes.every(({ destructive, stake }) => !destructive || stake === 'no-data');
  return losesNoData ? REASONS.indexOf('existing-xr') + 0.5 : REASONS.indexOf(reason);
}
