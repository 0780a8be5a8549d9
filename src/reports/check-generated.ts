import type { CaseReport, CheckDiagnostic, CheckReport, Group } from '../check/report.ts';
import { writeYaml } from '../manifests/yaml/write.ts';
import { groupBy } from '../support/group-by.ts';
import { counted } from '../support/text.ts';
import { abridged, oneLine } from './check-lines.ts';

/** A group as reports show it. Its `cases` are real XRs only, since the id of a generated one tells a reader nothing. */
export interface ShownGroup extends Group {
  readonly generated?: CaseReport | undefined;
}

/** Something that was made up to run some real XRs. */
export interface Assumption {
  readonly text: string;
  readonly cases: readonly string[];
}

export function shownGroups({ cases, groups }: Pick<CheckReport, 'cases' | 'groups'>): ShownGroup[] {
  const byId = new Map(cases.filter(({ generated }) => generated).map((found) => [found.id, found]));
  return groups.map((group) => {
    const generated = byId.get(group.cases[0] ?? '');
    return generated ? { ...group, generated, cases: [] } : group;
  });
}

/** A generated XR as YAML to paste, with what it assumes as comments. Lines are never cut short. */
export function xrLines({ xr, assume = [] }: CaseReport, limit = Infinity): string[] {
  const yaml = xr ? writeYaml(xr).trimEnd().split('\n') : [];
  const lines = [...assume.map((text) => `# Assumed: ${text}`), ...yaml];
  return abridged(lines, limit, (note) => `# ${note}`).map((line) => oneLine(line));
}

/** Why a generated XR would fail. It is told with the XR's group, and never among the failures of real XRs. */
export function whyItFails({ status, diagnostics }: CaseReport): CheckDiagnostic[] {
  return status === 'failed' ? diagnostics.filter(({ preexisting }) => !preexisting) : [];
}

/** Each once. Those that touch most XRs come first. */
export function assumptionsOf({ cases }: Pick<CheckReport, 'cases'>): Assumption[] {
  const made = cases.flatMap(({ id, generated, assume = [] }) =>
    generated ? [] : assume.map((text) => ({ id, text })),
  );
  return [...groupBy(made, ({ text }) => text)]
    .map(([text, same]) => ({ text, cases: same.map(({ id }) => id) }))
    .sort((left, right) => right.cases.length - left.cases.length);
}

/** One line for each assumption about real XRs. */
export function assumptionNotes(report: Pick<CheckReport, 'cases'>, limit: number): readonly string[] {
  const notes = assumptionsOf(report).map(
    ({ text, cases }) => `Assumed for ${cases.length > 1 ? counted(cases.length, 'XR') : cases[0]}: ${text}`,
  );
  return abridged(notes, limit, (note) => note);
}
