import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Static } from 'typebox';
import type { Group } from '../../check/report.ts';
import { covers, narrowed } from '../../check/verdict/focus.ts';
import type { ResourceChange } from '../../diff/change.ts';
import { openShownReport, type Readers } from '../../jobs/stored-results.ts';
import { approvalsOf, type StoredApproval } from '../../store/approvals/approvals.ts';
import { withdrawnFrom } from '../../store/approvals/withdrawals.ts';
import type { StoredReport } from '../../store/checks/check-reports.ts';
import { readTimeline, type Sighting, type TimelineFilter } from '../../store/checks/timeline.ts';
import type { Page, PageRequest } from '../../store/pages.ts';
import { approvalView, checkSummary } from '../check-views.ts';
import type { TimelineEntry } from '../schemas/check.ts';
import type { ApiServices } from '../scope.ts';
import { TrueChanges } from './true-changes.ts';

type Entry = Static<typeof TimelineEntry>;
type Query = TimelineFilter & { readonly field?: string };

/** The index does not know which entries will turn out not to match, so a page is given short after this many. */
const MOST_ENTRIES_READ = 1000;

export async function readEntries(
  services: ApiServices,
  projectId: string,
  query: Query,
  page: PageRequest,
): Promise<Page<Entry>> {
  const items: Entry[] = [];
  const trueChanges = new TrueChanges(services);
  let { cursor } = page;
  // Most pages are full after the first round.
  for (const limit of [page.limit, MOST_ENTRIES_READ - page.limit]) {
    const sightings = await readTimeline(services.store, projectId, query, { ...page, cursor, limit });
    for (const sighting of sightings.items) {
      // Reports that were read lately come without any wait, and other requests need their turn.
      await nextTurn();
      const entry = await entryOf(services, trueChanges, sighting, query);
      const isFull = entry && items.push(entry) === page.limit;
      if (isFull) return { items, next: sighting === sightings.items.at(-1) ? sightings.next : sighting.id };
    }
    if (sightings.next === null) return { items, next: null };
    cursor = sightings.next;
  }
  return { items, next: cursor ?? null };
}

async function entryOf(
  readers: Readers,
  trueChanges: TrueChanges,
  { id, check, caseId, keys }: Sighting,
  { resource, field, match }: Query,
): Promise<Entry | undefined> {
  const report = await openShownReport(readers, check);
  const reported = await report?.case(caseId);
  const found = reported && (await trueChanges.of(check, reported));
  if (!report || !found) return undefined;
  const wantedKeys = resource === undefined ? keys : (keys ?? [resource]).filter((key) => key === resource);
  const { changes, composite } = narrowed(found, { keys: wantedKeys, field, isFieldPartial: match === 'part' });
  const { status, since, areChangesUnknown } = found;
  const isEmptied = changes.length + composite.length === 0 && (wantedKeys ?? field) !== undefined;
  if (isEmptied && !areChangesUnknown) return undefined;
  return {
    id,
    check: checkSummary(check),
    case: caseId,
    status,
    since,
    areChangesUnknown,
    changes: changes as Entry['changes'],
    composite: composite as Entry['composite'],
    approvals: await approvalsFor(await approvalsOf(readers.store, check.id), report, caseId, changes),
    withdrawals: await approvalsFor(await withdrawnFrom(readers.store, check.id), report, caseId, changes),
  };
}

async function approvalsFor(
  approvals: readonly StoredApproval[],
  report: StoredReport,
  caseId: string,
  changes: readonly ResourceChange[],
): Promise<Entry['approvals']> {
  const { groups = [] } = approvals.length > 0 ? await report.overview() : {};
  const keysIn = (group: Group): string[] => [
    ...new Set(changes.filter((change) => covers(group, caseId, [change])).map(({ resource }) => resource)),
  ];
  return approvals.flatMap((approval) => {
    const group = groups.find(({ fingerprint }) => fingerprint === approval.fingerprint);
    if (!group || !covers(group, caseId, changes)) return [];
    return { ...approvalView(approval), summary: group.summary, resources: keysIn(group) };
  });
}
