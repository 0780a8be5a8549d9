import { projectRoute } from '../api/checks.ts';
import { ApiError, get } from '../api/client.ts';
import type { Page } from '../api/lists.ts';
import type { TimelineEntry } from '../api/types.ts';
import type { Query } from '../ui/address.ts';
import { firstBeyond, type Source } from './points.ts';

/** One check can change many XRs, so a point names both. */
export const pointIdOf = (entry: TimelineEntry): string => `${entry.check.id}/${entry.case}`;

/** A case's id without what tells it from its namesakes, which can come and go. */
export const xrOf = (caseId: string): string => caseId.replace(/[@#~+].*/s, '');

export const timelineRoute = (project: string): string => `${projectRoute(project)}/timeline`;

/** The entries of a project's timeline under some filters. */
export function entrySource(project: string, filters: Query): Source<TimelineEntry> {
  const route = timelineRoute(project);
  return {
    key: [route, filters],
    async find(id) {
      const [check = '', ...rest] = id.split('/');
      const under = async (query: Query): Promise<TimelineEntry | undefined> => {
        const { items } = await get<Page<TimelineEntry>>(route, { ...query, check, case: rest.join('/') });
        return items.find((entry) => pointIdOf(entry) === id);
      };
      const found = (await under(filters)) ?? (await under({}));
      if (!found) throw new ApiError(404, 'The timeline has no such entry. Its check may have been deleted.');
      return found;
    },
    neighbour: (entry, direction) =>
      firstBeyond<TimelineEntry>(
        route,
        { ...filters, case: entry.case, cursor: entry.id },
        direction,
        ({ check }) => check.id !== entry.check.id,
      ),
    isSameXr: (left, right) => left.check.id !== right.check.id && xrOf(left.case) === xrOf(right.case),
  };
}
