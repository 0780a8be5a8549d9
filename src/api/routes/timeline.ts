import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Static } from 'typebox';
import { covers, type Focus, narrowed } from '../../check/verdict/focus.ts';
import { openShownReport, type Readers } from '../../jobs/stored-results.ts';
import { approvalsOf } from '../../store/approvals.ts';
import type { PageRequest } from '../../store/pages.ts';
import { readTimeline, type Sighting, type TimelineFilter } from '../../store/timeline.ts';
import { approvalView, checkSummary } from '../check-views.ts';
import { requireProject } from '../project-views.ts';
import { TimelineEntry } from '../schemas/check.ts';
import { exactly, pageOf, pageParameters, pageRequestOf, problems, textParameter } from '../schemas/common.ts';
import { ProjectParams } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';

type Entry = Static<typeof TimelineEntry>;
type Query = TimelineFilter & Pick<Focus, 'field'>;

/** Fields are not indexed, so a search for one reads entries, and gives a short page after this many. */
const MOST_ENTRIES_READ = 1000;

export function timelineRoutes(scope: Scope, services: ApiServices): void {
  const schema = {
    tags: ['Checks'],
    operationId: 'getTimeline',
    summary: 'List the changes to an XR, a resource or a field',
    params: ProjectParams,
    querystring: exactly({
      name: textParameter("An XR's name, or a resource's key, name or external name."),
      case: textParameter('The id of a case.'),
      resource: textParameter("A resource's key."),
      field: textParameter('Such as `spec.forProvider.size`. A page may then be short, and still have a `next`.'),
      branch: textParameter('Without it, proposed changes are listed along with merged ones.'),
      ...pageParameters,
    }),
    response: { 200: pageOf(TimelineEntry), ...problems },
  };
  scope.get('/projects/:name/timeline', { schema }, async ({ params, query, caller }) => {
    const project = await requireProject(services.store, caller, params.name);
    return readEntries(services, project.id, query, pageRequestOf(query));
  });
}

async function readEntries(
  readers: Readers,
  projectId: string,
  query: Query,
  page: PageRequest,
): Promise<{ items: Entry[]; next: string | null }> {
  const items: Entry[] = [];
  const limit = query.field === undefined ? page.limit : MOST_ENTRIES_READ;
  const sightings = await readTimeline(readers.store, projectId, query, { ...page, limit });
  for (const sighting of sightings.items) {
    // Reports that were read lately come without any wait, and other requests need their turn.
    await nextTurn();
    const entry = await entryOf(readers, sighting, query);
    const isFull = entry && items.push(entry) === page.limit;
    if (isFull && sighting !== sightings.items.at(-1)) return { items, next: sighting.id };
  }
  return { items, next: sightings.next };
}

async function entryOf(
  readers: Readers,
  { check, caseId, keys }: Sighting,
  { resource, field }: Query,
): Promise<Entry | undefined> {
  const report = await openShownReport(readers, check);
  const found = await report?.case(caseId);
  if (!report || !found) return undefined;
  const focus = { keys: resource === undefined ? keys : (keys ?? [resource]).filter((key) => key === resource), field };
  const { changes, composite } = narrowed(found, focus);
  if (changes.length + composite.length === 0 && (focus.keys ?? field) !== undefined) return undefined;

  const approvals = await approvalsOf(readers.store, check.id);
  const { groups = [] } = approvals.length > 0 ? await report.overview() : {};
  const allowing = groups.filter((group) => covers(group, caseId, changes)).map(({ fingerprint }) => fingerprint);
  return {
    check: checkSummary(check),
    case: caseId,
    status: found.status,
    changes: changes as Entry['changes'],
    composite: composite as Entry['composite'],
    approvals: approvals.filter(({ fingerprint }) => allowing.includes(fingerprint)).map(approvalView),
  };
}
