import type { CaseReport, CheckReport, DriftGroup, SnapshotAge } from '../check/report.ts';
import type { ResourceChange } from '../diff/change.ts';
import { counted, listed } from '../support/text.ts';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const CLUSTERS_NAMED = 10;

export const DRIFT_TITLE = 'Drift, which is no part of this change';

export function snapshotNote({ snapshot, clusters }: Pick<CheckReport, 'snapshot' | 'clusters'>): string | undefined {
  if (clusters === undefined) return snapshot && `Live XRs are from a snapshot that was ${ageOf(snapshot)}.`;
  const each = clusters.map((cluster) => `${cluster.name || 'a cluster with no name'} (${ageOf(cluster)})`);
  return `Live XRs are from ${each.length === 1 ? 'a snapshot' : 'snapshots'} of ${listed(each, CLUSTERS_NAMED)}.`;
}

function ageOf({ ageSeconds }: SnapshotAge): string {
  const [unit, seconds] = UNITS.find(([, length]) => ageSeconds >= 2 * length) ?? ['second', 1];
  return `${counted(Math.floor(ageSeconds / seconds), unit)} old`;
}

/** A case's id, with its cluster unless the id has that already. */
export function labelOfCase({ id, cluster }: Pick<CaseReport, 'id' | 'cluster'>): string {
  return cluster === undefined || id.endsWith(`@${cluster}`) ? id : `${id} in ${cluster}`;
}

/** The report for people to read, in which every mention of a case says its cluster. */
export function withClusterLabels(report: CheckReport): CheckReport {
  if (report.cases.every(({ cluster }) => cluster === undefined)) return report;
  const labels = new Map(report.cases.map((found) => [found.id, labelOfCase(found)]));
  const labelled = <Group extends { readonly cases: readonly string[] }>(group: Group): Group => ({
    ...group,
    cases: group.cases.map((id) => labels.get(id) ?? id),
  });
  return {
    ...report,
    cases: report.cases.map((found) => ({ ...found, id: labelOfCase(found) })),
    groups: report.groups.map(labelled),
    ...(report.drift && { drift: report.drift.map(labelled) }),
  };
}

/** Drift as the update that would end it, to be shown as changes are. */
export function correctionOf({ resource, apiVersion, kind, fields, cases }: DriftGroup): {
  changes: ResourceChange[];
  composite: [];
} {
  const reason = `From what is live to what is rendered${cases.length > 1 ? `, for ${cases[0]}` : ''}:`;
  const update = { resource, apiVersion, kind, action: 'update', destructive: false, reason, fields } as const;
  return { changes: fields.length > 0 ? [update] : [], composite: [] };
}
