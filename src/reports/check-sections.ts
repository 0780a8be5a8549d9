import type { CaseReport, CheckDiagnostic, CheckReport, DriftGroup, Group, Verdict } from '../check/report.ts';
import { groupBy } from '../support/group-by.ts';
import { counted, listed } from '../support/text.ts';
import { type Finding, findingsOf, type Sighting } from './check-findings.ts';
import { type ShownGroup, shownGroups } from './check-generated.ts';
import { ranked } from './check-ranking.ts';

export const VERDICTS: Readonly<Record<Verdict, string>> = {
  passed: 'Passed',
  'needs-approval': 'Needs approval',
  failed: 'Failed',
};

/** The summary, followed where there is no base by the warning that "Passed" says nothing of a change. */
export function withBaseNote(summary: string, { hasBase }: Pick<CheckReport, 'hasBase'>): string {
  return hasBase ? summary : `${summary} Nothing was compared: there is no base.`;
}

export type Entry = ShownGroup | Finding;

/** Whether a section decides the verdict, is otherwise news, or only says what the check could not or need not judge. */
export type Weight = 'fails' | 'holds' | 'news' | 'gap' | 'old';

export interface Section {
  readonly title: string;
  readonly weight: Weight;
  /** What one entry is called. */
  readonly noun: string;
  readonly entries: readonly Entry[];
}

type Standing = 'error' | 'warning' | 'unchecked' | 'old-failure' | 'old';

interface Judged extends Sighting {
  readonly standing: Standing;
}

export const isGroup = (entry: Entry): entry is ShownGroup => 'fingerprint' in entry;
export const awaitsApproval = ({ gate, approved }: Group): boolean => gate === 'needs-approval' && !approved;
export const isBlocking = ({ weight }: Section): boolean => weight === 'fails' || weight === 'holds';

/** What a report has to say, most important first. Every format tells it in this order. */
export function sectionsOf({ cases, groups, diagnostics }: CheckReport): Section[] {
  const shown = shownGroups({ cases, groups });
  const sightings = groupBy(
    [
      ...diagnostics.map((diagnostic) => ({ diagnostic, standing: standingOf(diagnostic) })),
      ...cases.filter(({ generated }) => !generated).flatMap(sightingsIn),
    ],
    ({ standing }) => standing,
  );
  const ofFindings = (title: string, weight: Weight, noun: string, standing: Standing): Section => {
    const findings = findingsOf(sightings.get(standing) ?? []);
    return { title, weight, noun, entries: standing === 'warning' || standing === 'old' ? ranked(findings) : findings };
  };
  const ofGroups = (title: string, weight: Weight, belongs: (group: Group) => boolean): Section => ({
    title,
    weight,
    noun: 'group',
    entries: shown.filter(belongs),
  });
  return [
    ofFindings('Failures', 'fails', 'error', 'error'),
    ofGroups('Forbidden by policy', 'fails', ({ gate }) => gate === 'fail'),
    ofGroups('Waiting for approval', 'holds', awaitsApproval),
    ofGroups('Approved', 'news', ({ gate, approved }) => gate === 'needs-approval' && approved),
    ofGroups('Changes', 'news', ({ gate }) => gate === 'pass'),
    ofFindings('Warnings', 'news', 'warning', 'warning'),
    ofFindings('Not checked', 'gap', 'cause', 'unchecked'),
    ofFindings('Already failing on the base', 'old', 'error', 'old-failure'),
    ofFindings('Already reported on the base', 'old', 'diagnostic', 'old'),
  ].filter(({ entries }) => entries.length > 0);
}

/** Such as `3 groups, 12 XRs, 1 generated XR`. */
export function tally(entries: readonly (Entry | DriftGroup)[], noun: string): string {
  const xrs = new Set(entries.flatMap(({ cases }) => cases)).size;
  const generated = entries.filter((entry) => 'generated' in entry && entry.generated).length;
  return [
    counted(entries.length, noun),
    ...(xrs > 0 ? [counted(xrs, 'XR')] : []),
    ...(generated > 0 ? [counted(generated, 'generated XR')] : []),
  ].join(', ');
}

/** What holds for whole kinds, and so is said once. */
export function kindsNote({ cases }: CheckReport, limit: number): string | undefined {
  const sentence = (lead: string, kinds: readonly string[]): string[] =>
    kinds.length === 0 ? [] : [`${lead}: ${listed([...new Set(kinds)].sort(), limit)}.`];
  const uncovered = cases.flatMap(({ changes }) => changes.filter(({ isUncovered }) => isUncovered));
  const sentences = [
    ...sentence(
      'No CRD, so neither defaulted nor validated',
      cases.flatMap(({ withoutSchema }) => withoutSchema),
    ),
    ...sentence(
      'Not covered, so an update may force a replacement unnoticed',
      uncovered.map(({ kind }) => kind),
    ),
  ];
  return sentences.join(' ') || undefined;
}

/** Every diagnostic of a report, each mistake once. */
export function allFindings(report: CheckReport): Finding[] {
  return sectionsOf({ ...report, groups: [] }).flatMap(({ entries }) =>
    entries.flatMap((entry) => (isGroup(entry) ? [] : entry)),
  );
}

function standingOf({ severity, preexisting }: CheckDiagnostic): Standing {
  return preexisting ? 'old' : severity;
}

function sightingsIn(report: CaseReport): Judged[] {
  const { id, status, preexisting, diagnostics } = report;
  const causes = causesOf(report);
  const standing = status === 'unchecked' ? 'unchecked' : preexisting ? 'old-failure' : 'error';
  const others = diagnostics.filter((diagnostic) => !causes.includes(diagnostic));
  return [
    ...causes.map((diagnostic): Judged => ({ id, diagnostic, standing })),
    ...others.map((diagnostic) => ({ id, diagnostic, standing: standingOf(diagnostic) })),
  ];
}

/** Why a case failed or went unchecked. Such a case always has at least one, so that no format passes it over. */
export function causesOf({ status, preexisting, diagnostics, file, line }: CaseReport): CheckDiagnostic[] {
  if (status !== 'failed' && status !== 'unchecked') return [];
  const causes = diagnostics.filter((diagnostic) =>
    status === 'unchecked'
      ? diagnostic.code === diagnostics[0]?.code
      : diagnostic.severity === 'error' && (preexisting || !diagnostic.preexisting),
  );
  if (causes.length > 0) return causes;
  return status === 'failed'
    ? [{ code: 'case-failed', severity: 'error', message: 'The XR does not render.', file, line }]
    : [{ code: 'case-unchecked', severity: 'warning', message: 'The XR could not be checked.', file, line }];
}
