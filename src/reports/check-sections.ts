import type { CaseReport, CheckDiagnostic, CheckReport, DriftGroup, Group, Verdict } from '../check/report.ts';
import { groupBy } from '../support/group-by.ts';
import { remembered } from '../support/remembered.ts';
import { counted, listed } from '../support/text.ts';
import { type ShownGroup, shownGroups } from './check-generated.ts';
import { placeOf } from './diagnostic-text.ts';

export const VERDICTS: Readonly<Record<Verdict, string>> = {
  passed: 'Passed',
  'needs-approval': 'Needs approval',
  failed: 'Failed',
};

/** A diagnostic, once, however many XRs and places have it. */
export interface Finding {
  readonly diagnostic: CheckDiagnostic;
  /** One for each place. */
  readonly occurrences: readonly CheckDiagnostic[];
  readonly cases: readonly string[];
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

interface Sighting {
  readonly standing: Standing;
  readonly diagnostic: CheckDiagnostic;
  readonly id?: string;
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
  const ofFindings = (title: string, weight: Weight, noun: string, standing: Standing): Section => ({
    title,
    weight,
    noun,
    entries: merged(sightings.get(standing) ?? []),
  });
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

export function schemaNote({ cases }: CheckReport, limit: number): string | undefined {
  const kinds = [...new Set(cases.flatMap(({ withoutSchema }) => withoutSchema))].sort();
  return kinds.length === 0 ? undefined : `No CRD, so neither defaulted nor validated: ${listed(kinds, limit)}.`;
}

function standingOf({ severity, preexisting }: CheckDiagnostic): Standing {
  return preexisting ? 'old' : severity;
}

function sightingsIn(report: CaseReport): Sighting[] {
  const { id, status, preexisting, diagnostics } = report;
  const causes = causesOf(report);
  const standing = status === 'unchecked' ? 'unchecked' : preexisting ? 'old-failure' : 'error';
  const others = diagnostics.filter((diagnostic) => !causes.includes(diagnostic));
  return [
    ...causes.map((diagnostic): Sighting => ({ id, diagnostic, standing })),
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

/** Those that touch most XRs come first. */
function merged(sightings: readonly Sighting[]): Finding[] {
  const byText = new Map<
    string,
    { diagnostic: CheckDiagnostic; places: Map<string, CheckDiagnostic>; ids: Set<string> }
  >();
  for (const { diagnostic, id } of sightings) {
    const text = JSON.stringify([diagnostic.code, diagnostic.severity, diagnostic.message, diagnostic.fix]);
    const { places, ids } = remembered(byText, text, () => ({ diagnostic, places: new Map(), ids: new Set<string>() }));
    remembered(places, placeOf(diagnostic) ?? '', () => diagnostic);
    if (id !== undefined) ids.add(id);
  }
  return [...byText.values()]
    .map(({ diagnostic, places, ids }) => ({ diagnostic, occurrences: [...places.values()], cases: [...ids] }))
    .sort((left, right) => right.cases.length - left.cases.length);
}
